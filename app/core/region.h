#pragma once

#include "core/arguments.h"
#include "core/launch_config.h"

namespace warplens {

enum class Space : u8 { nowhere, global, shared, constant, local, parameter };

/// An array or variable as one launch sees it: an allocation, a __shared__ array, an argument's bytes or a function's
/// local variables. Region 0 is the empty one that wild pointers fall into.
struct Region {
    std::string name;
    Space space = Space::nowhere;
    Shape shape;
    u64 address = 0;  ///< Of its first byte, as the kernel sees it.
    u64 reach = 0;    ///< How far on either side of that a pointer still counts as one into this allocation.
    u32 alignment = 1;
    u64 arena_offset = 0;  ///< Its place in the block's shared memory, or in the thread's local memory.
    u32 frame = 0;         ///< For a local array, the region of all its function's variables, in which it lies.
    u32 group = 1;         ///< How many of the program's elements each of `shape` is, in an array too long to map each.
    u32 stores_an_element = 1;   ///< A pixel that is stored a channel at a time is still written only once.
    u32 indices_an_element = 1;  ///< 3 for an RGB pixel that the kernel reaches through a pointer to bytes.
    bool is_array = true;
    bool is_buffer = false;  ///< Has access maps, and appears in pictures and reports.
    bool is_const = false;   ///< The kernel's signature promises not to write it.
    bool is_dynamic = false;
    bool holds_structs = false;  ///< Copying one whole may take along bytes that nothing has set.
    bool may_be_written = true;  ///< False for a global array that no store of the kernel seems to lead to.
    std::string symbol;          ///< The name in the PTX, for a module-scope variable.
    SharedBytes contents;        ///< Before the launch; null when uninitialised.
    SharedBytes set_bytes;       ///< See Allocation::set_bytes.

    [[nodiscard]] bool is_all_set() const { return contents && !set_bytes; }
};

/// Kernels get made-up addresses, on the GPU as in the emulator. Those of a kernel's own regions have 8 bits of space,
/// 16 of region and 40 of offset, starting in the middle. Those of allocations, which DeviceMemory gives out, have a
/// top byte of 0. Regions lie so far apart that in[-3] and in[0xFFFFFFFF] are still blamed on `in`.
namespace address {

constexpr u32 region_shift = 40;
constexpr u32 space_shift = 56;
constexpr u32 most_own_regions = 0x8000;
constexpr u64 origin = u64{1} << (region_shift - 1);

constexpr u64 base_of(Space space, u64 region) {
    return (static_cast<u64>(space) << space_shift) | (region << region_shift) | origin;
}
/// nvcc's optimised code keeps pointers into shared memory in 32 bits. There, 11 bits are the region and 20 the offset.
constexpr u32 narrow_shift = 20;
constexpr u32 most_narrow_regions = 0x800;
constexpr u64 narrow_base_of(u64 region) {
    return (region << narrow_shift) | (u64{1} << (narrow_shift - 1));
}
/// One of a kernel's own regions; 0 for any other address.
constexpr u32 region_of(u64 address) {
    return address >> space_shift == 0 ? 0 : static_cast<u32>(address >> region_shift) & 0xFFFFU;
}

}  // namespace address

/// "c[21]", "tile[2][5]", "rgb[6..8]" for a pixel of bytes, or the bare name of a scalar.
Message element_name(const Region& region, i64 index);
/// The name of what lies at a byte offset. In a pixel of bytes, that is one channel: "rgb[7]".
Message name_at(const Region& region, i64 offset);

/// One element's value: "14", or "(12, 40, 200, 255)" with several channels.
std::string format_element(const Shape& shape, const u8* element);

/// How far a pointer is from the region's start. For region 0, that is the pointer itself.
inline i64 offset_in(const Region& region, u64 pointer) {
    return static_cast<i64>(pointer - region.address);
}

/// The index of the element that holds a byte offset, which may lie outside the region.
inline i64 element_at(const Region& region, i64 offset) {
    return divide_down(offset, region.shape.element_bytes());
}

}  // namespace warplens
