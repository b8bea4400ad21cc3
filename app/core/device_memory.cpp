#include "core/device_memory.h"

#include <algorithm>
#include <bit>

#include "base/text.h"

namespace warplens {
namespace {

/// The bytes to change in place: a copy if others share them, and zeros if there are none yet.
u8* writable(SharedBytes& bytes, u64 size) {
    if (bytes.use_count() != 1) bytes = std::make_shared<Bytes>(bytes ? Bytes(bytes->as<u8>()) : Bytes(size));
    return const_cast<u8*>(bytes->data());
}

/// The first allocations lie far enough apart for any 32-bit index. Later ones move closer, so that millions fit.
u64 reach_for(u32 earlier, u64 bytes) {
    constexpr u32 few = 64;
    constexpr u32 many = 4096;
    u64 reach = u64{1} << 19;
    if (earlier < many) reach = u64{1} << (earlier < few ? 37 : 31);
    return std::max(reach, std::bit_ceil(2 * bytes));
}

}  // namespace

bool Allocation::is_set(u64 first, u64 count) const {
    if (!contents) return count == 0;
    return !set_bytes || std::ranges::count(set_bytes->as<u8>().subspan(first, count), 0) == 0;
}

void Allocation::store(Bytes values, Bytes set) {
    const auto unset = static_cast<u64>(std::ranges::count(set.as<u8>(), 0));
    unset_bytes = unset;
    contents = unset < set.size() ? std::make_shared<Bytes>(std::move(values)) : nullptr;
    set_bytes = contents && unset > 0 ? std::make_shared<Bytes>(std::move(set)) : nullptr;
}

void Allocation::write(u64 offset, std::span<const u8> values, std::span<const u8> set) {
    const u64 size = shape.bytes();
    if (values.empty()) return;
    if (values.size() == size && set.empty()) {
        contents = std::make_shared<Bytes>(values);
        set_bytes = nullptr;
        return;
    }
    const bool was_all_set = is_all_set();
    if (!set_bytes) unset_bytes = was_all_set ? 0 : size;
    std::ranges::copy(values, writable(contents, size) + offset);
    if (was_all_set && set.empty()) return;

    u8* const flags = writable(set_bytes, size);
    if (was_all_set) std::memset(flags, 1, size);
    const std::span<u8> written(flags + offset, values.size());
    unset_bytes += std::ranges::count(set, 0) - std::ranges::count(written, 0);
    if (set.empty()) std::ranges::fill(written, 1);
    std::ranges::copy(set, written.begin());
    if (unset_bytes == size) contents = nullptr;
    if (unset_bytes == size || unset_bytes == 0) set_bytes = nullptr;
}

void Allocation::read(u64 offset, std::span<u8> values) const {
    if (contents) {
        std::ranges::copy(contents->as<u8>().subspan(offset, values.size()), values.begin());
    } else {
        std::ranges::fill(values, 0);
    }
}

std::vector<u8> Allocation::set_in(u64 offset, u64 count) const {
    std::vector<u8> set;
    if (is_set(offset, count)) return set;
    set.resize(count);
    if (set_bytes) std::ranges::copy(set_bytes->as<u8>().subspan(offset, count), set.begin());
    return set;
}

AllocationId DeviceMemory::allocate(Allocation allocation) {
    allocation.reach = reach_for(allocation.is_internal ? ~0U : arrays_++, allocation.shape.bytes());
    allocation.address = next_address_ + allocation.reach;
    if (allocation.address + allocation.reach > last_address)
        throw InputError(tr("there are more than {} allocations", grouped(count())));
    next_address_ = allocation.address + allocation.reach;
    allocations_.push_back(std::move(allocation));
    return count() - 1;
}

std::optional<AllocationId> DeviceMemory::near(u64 pointer) const {
    if (pointer < first_address || pointer >= next_address_) return std::nullopt;
    const auto is_below = [&](const Allocation& it) { return it.address + it.reach <= pointer; };
    return static_cast<AllocationId>(std::ranges::partition_point(allocations_, is_below) - allocations_.begin());
}

void DeviceMemory::release(AllocationId id) {
    Allocation& allocation = allocations_.at(id);
    allocation.shape = {.type = allocation.shape.type};
    allocation.contents = allocation.set_bytes = nullptr;
    allocation.is_freed = true;
}

std::optional<AllocationId> DeviceMemory::find(std::string_view name) const {
    for (AllocationId id = count(); id > 0; --id) {
        if (allocations_[id - 1].name == name) return id - 1;
    }
    return std::nullopt;
}

}  // namespace warplens
