#pragma once

#include <span>
#include "core/region.h"

namespace warplens {

/// Where a host program can allocate: with malloc, cudaMallocHost, cudaMalloc and cudaMallocManaged.
enum class MemoryKind : u8 { pageable, pinned, device, managed };

/// What one cudaMalloc gives. Copies of it share their contents until one is written, so a copy is cheap.
struct Allocation {
    std::string name;
    Shape shape;
    SharedBytes contents;  ///< Null while nothing has been stored.
    /// Where only a part of `contents` has been stored: a byte for each, which is 0 for the rest. Otherwise null.
    SharedBytes set_bytes;
    u64 unset_bytes = 0;  ///< How many of `set_bytes` are 0.
    bool is_freed = false;
    Space space = Space::global;
    bool is_internal = false;  ///< A constant of the compiler's or of a library's, which gets no access maps.
    bool holds_structs = false;
    u64 address = 0;  ///< Given by DeviceMemory, as is `reach`. See Region.
    u64 reach = 0;
    Shape as_picture;  ///< In a program: its rows and a pixel's channels, if a kernel has shown them.

    /// Whether something has been stored in each of these bytes.
    [[nodiscard]] bool is_set(u64 first, u64 count) const;
    [[nodiscard]] bool is_all_set() const { return contents && !set_bytes; }

    /// Replaces the contents. `set` has a byte for each, which is 0 where it holds no value.
    void store(Bytes values, Bytes set);
    /// The range must lie inside. `set` is as for `store`, or empty when all the values are set.
    void write(u64 offset, std::span<const u8> values, std::span<const u8> set = {});
    /// Bytes that nothing has set read as 0.
    void read(u64 offset, std::span<u8> values) const;
    /// For `write`: empty when the whole range is set.
    [[nodiscard]] std::vector<u8> set_in(u64 offset, u64 count) const;
};

using AllocationId = u32;

/// The global memory of a device. It outlives a launch: an allocation keeps its address whichever kernel runs, so two
/// arguments may point into one, and one may hold a pointer to another.
class DeviceMemory {
public:
    /// No process has anything between these, so a program's host code faults on a device pointer, and pinned or
    /// managed
    /// memory can be mapped at the address that kernels know it by.
    static constexpr u64 first_address = 0x2000'0000'0000;
    static constexpr u64 last_address = 0x5000'0000'0000;

    /// Throws InputError when the addresses have run out.
    AllocationId allocate(Allocation allocation);
    /// Its address is never used again, so an access through an old pointer is out of bounds.
    void release(AllocationId id);

    /// The latest allocation of that name.
    [[nodiscard]] std::optional<AllocationId> find(std::string_view name) const;
    /// The one that a pointer points into or near, even if it has been freed.
    [[nodiscard]] std::optional<AllocationId> near(u64 pointer) const;

    /// Ids run from 0 up to this.
    [[nodiscard]] AllocationId count() const { return static_cast<AllocationId>(allocations_.size()); }
    Allocation& operator[](AllocationId id) { return allocations_.at(id); }
    const Allocation& operator[](AllocationId id) const { return allocations_.at(id); }

private:
    std::vector<Allocation> allocations_;
    u64 next_address_ = first_address;
    u32 arrays_ = 0;  ///< The allocations that are not internal.
};

}  // namespace warplens
