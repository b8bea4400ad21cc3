#include "core/device_memory.h"

#include <algorithm>

#include "core/run_result.h"

namespace warplens {
namespace {

Bytes values_of(const Allocation& allocation) {
    return allocation.contents ? Bytes(allocation.contents->as<u8>()) : Bytes(allocation.shape.bytes());
}

Bytes set_bytes_of(const Allocation& allocation) {
    if (allocation.set_bytes) return Bytes(allocation.set_bytes->as<u8>());
    Bytes set(allocation.shape.bytes());
    if (allocation.contents) std::ranges::fill(set.as<u8>(), 1);
    return set;
}

}  // namespace

bool Allocation::is_set(u64 first, u64 count) const {
    if (!contents) return count == 0;
    return !set_bytes || std::ranges::count(set_bytes->as<u8>().subspan(first, count), 0) == 0;
}

void Allocation::store(Bytes values, Bytes set) {
    const auto unset = static_cast<u64>(std::ranges::count(set.as<u8>(), 0));
    contents = unset < set.size() ? std::make_shared<Bytes>(std::move(values)) : nullptr;
    set_bytes = contents && unset > 0 ? std::make_shared<Bytes>(std::move(set)) : nullptr;
}

void Allocation::copy_from(const Allocation& source, u64 bytes) {
    if (bytes == shape.bytes() && bytes == source.shape.bytes()) {
        contents = source.contents;
        set_bytes = source.set_bytes;
        return;
    }
    Bytes values = values_of(*this);
    Bytes set = set_bytes_of(*this);
    std::memcpy(values.data(), values_of(source).data(), bytes);
    std::memcpy(set.data(), set_bytes_of(source).data(), bytes);
    store(std::move(values), std::move(set));
}

AllocationId DeviceMemory::allocate(Allocation allocation) {
    if (count() == limits::allocations) throw InputError(tr("there are more than {} allocations", limits::allocations));
    allocations_.push_back(std::move(allocation));
    return count() - 1;
}

void DeviceMemory::release(AllocationId id) {
    Allocation& allocation = allocations_.at(id);
    allocation = {.name = allocation.name, .shape = {.type = allocation.shape.type}, .is_freed = true};
}

std::optional<AllocationId> DeviceMemory::find(std::string_view name) const {
    for (AllocationId id = count(); id > 0; --id) {
        if (allocations_[id - 1].name == name) return id - 1;
    }
    return std::nullopt;
}

void store_results(const RunResult& result, DeviceMemory& memory) {
    const BoundLaunch& bound = result.bound();
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        if (bound.buffers[buffer] < bound.first_allocation || result.maps.totals[buffer].written == 0) continue;
        Allocation& allocation = memory[bound.buffers[buffer] - bound.first_allocation];
        const Shape& shape = allocation.shape;
        Bytes values(result.maps.values(buffer).as<u8>());
        if (allocation.is_all_set()) {
            allocation.contents = std::make_shared<Bytes>(std::move(values));
            continue;
        }
        Bytes set = allocation.set_bytes ? Bytes(allocation.set_bytes->as<u8>()) : Bytes(shape.bytes());
        for (u64 element = 0; element < shape.count; ++element) {
            if (result.maps.write_record(buffer, element).count > 0)
                std::memset(set.data() + element * shape.element_bytes(), 1, shape.element_bytes());
        }
        allocation.store(std::move(values), std::move(set));
    }
}

}  // namespace warplens
