#pragma once

#include "core/region.h"

namespace warplens {

/// Where a host program can allocate: with malloc, cudaMallocHost, cudaMalloc and cudaMallocManaged.
enum class MemoryKind : u8 { pageable, pinned, device, managed };

/// What one cudaMalloc gives. Contents are replaced and never changed, so a copy of an allocation is cheap.
struct Allocation {
    std::string name;
    Shape shape;
    SharedBytes contents;  ///< Null while nothing has been stored.
    /// Where only a part of `contents` has been stored: a byte for each, which is 0 for the rest. Otherwise null.
    SharedBytes set_bytes;
    bool is_freed = false;

    /// Whether something has been stored in each of these bytes.
    [[nodiscard]] bool is_set(u64 first, u64 count) const;
    [[nodiscard]] bool is_all_set() const { return contents && !set_bytes; }

    /// Replaces the contents. `set` has a byte for each, which is 0 where it holds no value.
    void store(Bytes values, Bytes set);
    /// Takes the first `bytes` bytes of `source`, set or not. Both must have that many.
    void copy_from(const Allocation& source, u64 bytes);
};

using AllocationId = u32;

/// The global memory of a device. It outlives a launch: an allocation keeps its address whichever kernel runs, so two
/// arguments may point into one, and one may hold a pointer to another.
///
///     DeviceMemory memory;
///     memory.allocate({.name = "d", .shape = {Scalar::i32, 1, 256}});
///     spec.arguments["data"] = PointerInto{"d"};
///     store_results(launcher.run(launcher.bind(spec, memory)), memory);  // the next launch finds them in d
class DeviceMemory {
public:
    /// Throws InputError when the addresses have run out.
    AllocationId allocate(Allocation allocation);
    /// Its address is never used again, so an access through an old pointer is out of bounds.
    void release(AllocationId id);

    /// The latest allocation of that name.
    [[nodiscard]] std::optional<AllocationId> find(std::string_view name) const;
    [[nodiscard]] static u64 address_of(AllocationId id) {
        return address::base_of(Space::global, address::first_allocation + id);
    }

    /// Ids run from 0 up to this.
    [[nodiscard]] AllocationId count() const { return static_cast<AllocationId>(allocations_.size()); }
    Allocation& operator[](AllocationId id) { return allocations_.at(id); }
    const Allocation& operator[](AllocationId id) const { return allocations_.at(id); }

private:
    std::vector<Allocation> allocations_;
};

}  // namespace warplens
