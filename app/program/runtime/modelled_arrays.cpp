#include "program/runtime/modelled_arrays.h"

#include "analysis/checks/gpu_safety.h"

namespace warplens {
namespace {

constexpr u64 int_bytes = sizeof(i32);

bool has_garbage(const DeviceMemory& memory) {
    for (AllocationId id = 0; id < memory.count(); ++id) {
        if (!memory[id].is_freed && !memory[id].is_all_set()) return true;
    }
    return false;
}

/// The same memory, with `byte` wherever nothing has been stored.
DeviceMemory with_garbage_as(DeviceMemory memory, u8 byte) {
    for (AllocationId id = 0; id < memory.count(); ++id) {
        Allocation& allocation = memory[id];
        if (allocation.is_all_set()) continue;
        Bytes values(allocation.shape.bytes());
        std::ranges::fill(values.as<u8>(), byte);
        for (u64 at = 0; allocation.set_bytes && at < values.size(); ++at) {
            if (allocation.set_bytes->data()[at] != 0) values.data()[at] = allocation.contents->data()[at];
        }
        allocation.contents = std::make_shared<Bytes>(std::move(values));
        allocation.set_bytes = nullptr;
    }
    return memory;
}

/// Keeps the elements on which two outcomes agree, and leaves the others unset.
void store_agreed(const Allocation& one, const Allocation& other, Allocation& agreed) {
    Bytes set(agreed.shape.bytes());
    for (u64 at = 0; at < set.size(); at += int_bytes) {
        if (std::memcmp(one.contents->data() + at, other.contents->data() + at, int_bytes) == 0)
            std::memset(set.data() + at, 1, int_bytes);
    }
    agreed.store(Bytes(one.contents->as<u8>()), std::move(set));
}

CheckReport run_on(DeviceMemory& memory, Launcher& launcher, const LaunchSpec& spec, const std::stop_token& stop) {
    RunResult result = launcher.check(launcher.bind(spec, memory), {stop});
    store_results(result, memory);
    return std::move(result.report);
}

}  // namespace

int KernelCounts::fewest(u64 bytes) const {
    int fewest = at(0);
    for (const auto& [start, count] : from_) {
        if (start < bytes) fewest = std::min(fewest, count);
    }
    return fewest;
}

void KernelCounts::copy_from(const KernelCounts& source, u64 bytes) {
    from_[bytes] = at(bytes);
    from_.erase(from_.begin(), from_.find(bytes));
    from_.insert(source.from_.begin(), source.from_.lower_bound(bytes));
}

void KernelCounts::add_launch() {
    for (auto& [start, count] : from_) ++count;
}

std::vector<HostArray::Element> ArrayContents::first_elements() const {
    std::vector<HostArray::Element> elements(std::min<u64>(data.shape.count, values_shown));
    for (u64 index = 0; index < elements.size(); ++index) {
        if (data.is_set(index * int_bytes, int_bytes)) elements[index].value = data.contents->as<i32>()[index];
        elements[index].kernels = kernels.at(index * int_bytes);
    }
    return elements;
}

DeviceMemory& ModelledArrays::memory_of(const std::string& name) {
    return arrays_.at(name).memory == MemoryKind::pageable ? pageable_ : device_;
}

void ModelledArrays::allocate(const HostCall& call) {
    // Nothing can reach the array that this name pointed to before.
    if (find(call.array) != nullptr) release(call.array);
    arrays_[call.array] = {call.memory, call.line, call.bytes};
    kernels_[call.array] = {};
    memory_of(call.array).allocate({call.array, {.type = Scalar::i32, .count = call.bytes / int_bytes}});
}

void ModelledArrays::release(const std::string& name) {
    arrays_.at(name).is_freed = true;
    DeviceMemory& memory = memory_of(name);
    memory.release(memory.find(name).value());
}

ModelledArrays::Array* ModelledArrays::find(const std::string& name) {
    const auto entry = arrays_.find(name);
    return entry == arrays_.end() || entry->second.is_freed ? nullptr : &entry->second;
}

ArrayContents ModelledArrays::contents(const std::string& name) const {
    const DeviceMemory& memory = arrays_.at(name).memory == MemoryKind::pageable ? pageable_ : device_;
    return {memory[memory.find(name).value()], kernels_.at(name)};
}

void ModelledArrays::write(const std::string& name, const ArrayContents& source, u64 bytes) {
    DeviceMemory& memory = memory_of(name);
    Allocation& target = memory[memory.find(name).value()];
    // Bytes after an array's last whole int are not kept.
    target.copy_from(source.data, std::min({bytes, target.shape.bytes(), source.data.shape.bytes()}));
    kernels_.at(name).copy_from(source.kernels, bytes);
}

CheckReport ModelledArrays::launch(Launcher& launcher, const LaunchSpec& spec, const std::stop_token& stop) {
    std::set<std::string> passed;
    for (const auto& [parameter, argument] : spec.arguments) {
        if (const auto* pointer = std::get_if<PointerInto>(&argument)) passed.insert(pointer->allocation);
    }
    for (const std::string& name : passed) kernels_.at(name).add_launch();
    if (!has_garbage(device_)) return run_on(device_, launcher, spec, stop);

    // The launch runs on two kinds of garbage. Whatever comes out differently depends on it.
    constexpr u8 other_garbage = 0x5B;
    DeviceMemory one = with_garbage_as(device_, 0);
    DeviceMemory other = with_garbage_as(device_, other_garbage);
    CheckReport report = run_on(one, launcher, spec, stop);
    CheckReport other_report = run_on(other, launcher, spec, stop);
    for (AllocationId id = 0; id < device_.count(); ++id) store_agreed(one[id], other[id], device_[id]);
    return harmful_finding(report) == nullptr && harmful_finding(other_report) != nullptr ? other_report : report;
}

}  // namespace warplens
