// Allocating and freeing.
#include "base/text.h"
#include "program/runtime/runtime.h"

namespace warplens {

using Kind = HostCall::Kind;

CudaCode Runtime::allocate(const CallSite& site, MemoryKind kind, Extent size, BoxPlace& place) {
    if (!begin(site, Kind::allocate) || size.width == 0) return end(site, CudaCode::success);
    const bool is_pitched = size.height > 0;
    const u64 rows = std::max<u64>(size.height, 1);
    if (size.width > free_bytes()) return end(site, CudaCode::memory_allocation);
    const u64 pitch = is_pitched ? align_up(size.width, limits::pitch_alignment) : size.width;
    if (pitch > free_bytes() / rows) return end(site, CudaCode::memory_allocation);

    const u64 bytes = pitch * rows;
    const AllocationId id = memory_.allocate({.name = site.name(0, "memory"), .shape = plain_shape(bytes)},
                                             {.kind = kind,
                                              .bytes = bytes,
                                              .allocated_at = site.line,
                                              .allocated_by = site.function,
                                              .size_text = is_pitched ? "" : site.argument(1),
                                              .pitch = is_pitched ? pitch : 0,
                                              .row_bytes = size.width,
                                              .in_library = site.in_library});
    if (kind != MemoryKind::device) memory_.share(id, kind);
    if (kind == MemoryKind::managed && !site.in_library) memory_.mark_unset(id);
    place = {memory_[id].address, pitch};
    step().call.array = memory_[id].name;
    step().call.bytes = bytes;
    step().call.memory = kind;
    note_use(memory_.array_of(id), ArrayUse::Kind::allocate);
    return end(site, CudaCode::success);
}

CudaCode Runtime::release(const CallSite& site, MemoryKind kind, u64 address, bool is_async) {
    begin(site, Kind::release);
    if (address != 0 && !is_async) {
        streams_.await_all();
        after_wait(true);
    }
    if (sticky_ != CudaCode::success || address == 0) return end(site, CudaCode::success);

    const std::optional<AllocationId> id = memory_.near(address);
    const bool is_whole = id && memory_.living().contains(*id) && memory_[*id].address == address;
    // cudaFree is for managed memory too.
    if (!is_whole || (memory_.record(*id).kind == MemoryKind::pinned) != (kind == MemoryKind::pinned)) {
        observers_.notify(&RuntimeObserver::freed_wrongly, site, id, address);
        return end(site, CudaCode::invalid_value, true);
    }
    step().call.array = memory_[*id].name;
    note_use(memory_.array_of(*id), ArrayUse::Kind::release);
    pending_.forget(*id);
    memory_.release(*id, site.line);
    return end(site, CudaCode::success);
}

CudaCode Runtime::register_host(const CallSite& site, u64 address, u64 bytes) {
    if (!begin(site, Kind::allocate)) return end(site, sticky_);
    if (memory_.registered_at(address) || memory_.registered_at(address + bytes - 1))
        return end(site, CudaCode::already_registered);
    observers_.notify(&RuntimeObserver::copy_will_use, address, address + bytes);
    if (bytes == 0 || bytes > free_bytes() || memory_.near(address) ||
        host_.inspect(address, bytes).usable_bytes < bytes)
        return end(site, CudaCode::invalid_value);
    const AllocationId id =
        memory_.allocate({.name = site.name(0, "memory"), .shape = plain_shape(bytes)}, {.kind = MemoryKind::pinned,
                                                                                         .bytes = bytes,
                                                                                         .allocated_at = site.line,
                                                                                         .allocated_by = site.function,
                                                                                         .host_address = address});
    step().call.array = memory_[id].name;
    step().call.bytes = bytes;
    step().call.memory = MemoryKind::pinned;
    note_use(memory_.array_of(id), ArrayUse::Kind::allocate);
    return end(site, CudaCode::success);
}

CudaCode Runtime::unregister_host(const CallSite& site, u64 address) {
    const std::optional<AllocationId> id = memory_.registered_at(address);
    if (!id || memory_.record(*id).host_address != address) return conclude(site, CudaCode::not_registered);
    return release(site, MemoryKind::pinned, memory_[*id].address);
}

CudaCode Runtime::reset(const CallSite& site) {
    begin(site, Kind::release);
    streams_.await_all();
    after_wait(true);
    for (const AllocationId id : std::set(memory_.living())) {
        note_use(memory_.array_of(id), ArrayUse::Kind::release);
        memory_.release(id, site.line);
    }
    modules_.reset_variables();
    return CudaCode::success;
}

CudaCode Runtime::find_variable(const CallSite& site, u64 host_address, u64& address, u64& bytes) {
    std::optional<AllocationId> id = modules_.variable(host_address);
    // The host knows a managed variable by its real address.
    if (const auto near = memory_.near(host_address); near && memory_.record(*near).is_variable) id = near;
    if (!id) return conclude(site, CudaCode::invalid_symbol);
    address = memory_[*id].address;
    bytes = memory_.record(*id).bytes;
    return conclude(site, CudaCode::success);
}

u64 Runtime::manage_variable(u64 host_address) {
    const std::optional<AllocationId> id = modules_.variable(host_address);
    if (!id) return 0;
    memory_[*id].is_internal = false;
    memory_.share(*id, MemoryKind::managed);
    return memory_[*id].address;
}

MemoryKind Runtime::kind_at(u64 address) const {
    const std::optional<AllocationId> id = memory_.near(memory_.device_address(address));
    return id && !memory_[*id].is_freed ? memory_.record(*id).kind : MemoryKind::pageable;
}

}  // namespace warplens
