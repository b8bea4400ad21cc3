#pragma once

#include "base/basics.h"
#include "base/enum_names.h"

namespace warplens {

enum class OccupancyLimit : u8 { blocks, warps, registers, shared_memory };

constexpr EnumNames<OccupancyLimit, 4> limit_names{{{OccupancyLimit::blocks, "blocks"},
                                                    {OccupancyLimit::warps, "warps"},
                                                    {OccupancyLimit::registers, "registers"},
                                                    {OccupancyLimit::shared_memory, "shared-memory"}}};

/// What a kernel needs, and so how much of it fits on one SM at a time.
struct Occupancy {
    u32 registers = 0;
    u64 shared_bytes = 0;
    u32 blocks = 0;
    u32 warps = 0;
    u32 most_warps = 1;
    u32 multiprocessors = 0;
    OccupancyLimit limit = OccupancyLimit::blocks;

    [[nodiscard]] double share() const { return static_cast<double>(warps) / most_warps; }
};

}  // namespace warplens
