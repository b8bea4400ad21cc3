#pragma once

#include <set>

#include "core/device_memory.h"
#include "program/memory/footprint.h"
#include "program/runtime/host.h"

namespace warplens {

/// What a Runtime knows of an allocation, besides its contents.
struct AllocationRecord {
    MemoryKind kind = MemoryKind::device;
    u64 bytes = 0;
    SourceLine allocated_at;
    SourceLine freed_at;
    std::string allocated_by;  ///< The function.
    std::string size_text;     ///< As the program wrote it.
    u64 pitch = 0;             ///< With `row_bytes`, for pitched memory.
    u64 row_bytes = 0;
    bool is_variable = false;  ///< Of a module: it is never freed.
    bool in_library = false;
    u64 host_address = 0;  ///< Of memory that cudaHostRegister has pinned. Other memory has one address on both sides.
    std::optional<u32> array;  ///< In the trace, once a call has used it.

    Protection protection = Protection::open;  ///< Of the host's copy.
    bool is_host_behind = false;
    bool holds_marks = false;        ///< See ProgramMemory::mark_unset.
    std::optional<u64> unmarked_in;  ///< The call in which they were taken out, by its number.

    [[nodiscard]] bool is_registered() const { return host_address != 0; }
    [[nodiscard]] bool is_shared() const { return kind != MemoryKind::device; }
};

/// All that a program has allocated through CUDA. Pinned and managed memory is in two places: here, and in the host.
/// While queued work uses it, the host's copy is protected, so that a touch is noticed.
/// Registered memory shares its pages with the host's other data. So it is only watched, and copied for each launch.
class ProgramMemory {
public:
    ProgramMemory(Host& host, ProgramTrace& trace) : host_(host), trace_(trace) {}

    /// A name that a living allocation has already gets a number.
    AllocationId allocate(Allocation allocation, AllocationRecord record);
    void release(AllocationId id, SourceLine line);
    /// Gives the host its copy.
    void share(AllocationId id, MemoryKind kind);

    /// Fills new managed memory with marks. At the device's first use, those that are left show what the host has not
    /// set, and become zeros, as a GPU happens to give.
    void mark_unset(AllocationId id);
    void note_host_ran() { ++calls_; }

    Allocation& operator[](AllocationId id) { return device_[id]; }
    const Allocation& operator[](AllocationId id) const { return device_[id]; }
    AllocationRecord& record(AllocationId id) { return records_.at(id); }
    [[nodiscard]] const AllocationRecord& record(AllocationId id) const { return records_.at(id); }
    DeviceMemory& device() { return device_; }
    [[nodiscard]] std::optional<AllocationId> near(u64 pointer) const { return device_.near(pointer); }
    [[nodiscard]] std::optional<AllocationId> registered_at(u64 host_address) const;
    /// The same address, unless it lies in registered memory.
    [[nodiscard]] u64 device_address(u64 host_address) const;
    [[nodiscard]] const std::set<AllocationId>& living() const { return living_; }
    [[nodiscard]] bool has_variable(const std::string& name) const;
    [[nodiscard]] u64 used_bytes() const { return used_bytes_; }
    /// Its place in ProgramTrace::arrays.
    u32 array_of(AllocationId id);

    /// Call before the device uses an allocation, and then `protect`.
    void take_from_host(AllocationId id);
    /// For registered memory.
    void give_to_host(AllocationId id, const Runs& runs);
    /// Brings the host's copy up to date, if the host is to see it.
    void protect(AllocationId id, Protection protection);
    [[nodiscard]] const std::set<AllocationId>& protected_ones() const { return protected_; }
    /// Has just these bytes of an open allocation watched, until the next `watch` or `protect`.
    void watch(AllocationId id, const Runs& runs);
    [[nodiscard]] const std::set<AllocationId>& watched_ones() const { return watched_; }

    /// Those that these pointers point near, and all that pointers stored in them lead to.
    std::set<AllocationId> reachable_from(const std::vector<u64>& pointers);

private:
    void give_to_host(AllocationId id);
    /// Stores the values with their marks as unset bytes. False, with nothing done, if they have none.
    bool store_unmarked(AllocationId id, Bytes& values);
    [[nodiscard]] u64 on_host(AllocationId id) const {
        return records_[id].is_registered() ? records_[id].host_address : device_[id].address;
    }

    Host& host_;
    ProgramTrace& trace_;
    DeviceMemory device_;
    std::vector<AllocationRecord> records_;
    std::set<AllocationId> living_;
    std::set<AllocationId> protected_;
    std::set<AllocationId> watched_;
    std::set<std::string> living_names_;
    std::map<std::string, u64> namesakes_;
    std::map<std::pair<SourceLine, std::string>, u32> arrays_;
    std::map<u64, AllocationId> registered_;  ///< By the host's address.
    u64 used_bytes_ = 0;
    u64 calls_ = 0;
};

/// `set` is as for Allocation::write.
ValueSample sample_of(std::span<const u8> values, std::span<const u8> set);
ValueSample sample_of(const Allocation& allocation, u64 offset, u64 bytes);

}  // namespace warplens
