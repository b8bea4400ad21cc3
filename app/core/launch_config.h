#pragma once

#include <optional>

#include "base/enum_names.h"
#include "base/errors.h"
#include "core/cuda_code.h"

namespace warplens {

struct Dim3 {
    u32 x = 1;
    u32 y = 1;
    u32 z = 1;

    /// Saturates, so that an absurd launch still compares as too large.
    [[nodiscard]] u64 count() const;
    [[nodiscard]] u32 rank() const { return z != 1 ? 3 : (y != 1 ? 2 : 1); }
    /// The coordinates of the linear index, with x running fastest.
    [[nodiscard]] Dim3 at(u64 linear) const {
        return {static_cast<u32>(linear % x), static_cast<u32>(linear / x % y), static_cast<u32>(linear / x / y)};
    }
    u32& operator[](size_t axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
    u32 operator[](size_t axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
    bool operator==(const Dim3&) const = default;
};

/// CUDA's limits on a launch, which are the same on every GPU that CUDA 13 supports.
constexpr u32 max_block_threads = 1024;
constexpr Dim3 max_block{1024, 1024, 64};
constexpr Dim3 max_grid{0x7FFFFFFF, 65535, 65535};

/// A thread of the whole launch: linear block x threads a block + linear thread.
using ThreadId = u32;

/// What stands between <<< and >>>.
struct LaunchConfig {
    Dim3 grid;
    Dim3 block;
    u32 shared_bytes = 0;

    [[nodiscard]] u64 threads() const { return grid.count() * block.count(); }
    [[nodiscard]] u32 block_threads() const { return block.x * block.y * block.z; }
    [[nodiscard]] u32 block_warps() const { return static_cast<u32>(divide_up(block_threads(), warp_size)); }
    [[nodiscard]] u32 block_of(ThreadId thread) const { return thread / block_threads(); }
    /// The thread's linear index inside its block.
    [[nodiscard]] u32 rank_of(ThreadId thread) const { return thread % block_threads(); }
    bool operator==(const LaunchConfig&) const = default;
};

/// "block 3", "block (2, 1)".
Message block_name(const LaunchConfig& launch, u32 block);
/// "block 3, thread 5".
Message thread_name(const LaunchConfig& launch, ThreadId thread);
/// "256 threads a block", "16×16 threads a block".
Message block_words(Dim3 block);
/// "<<<3, 8>>>", "<<<dim3(32, 19), dim3(16, 16)>>>".
std::string chevrons(const LaunchConfig& launch);

/// Why CUDA would not start a launch.
struct LaunchRefusal {
    enum class Part : u8 { grid, block, shared_memory };

    Part part = Part::block;  ///< The one that is at fault.
    Message reason;
    Message fix;
    CudaCode error = CudaCode::invalid_value;  ///< What cudaGetLastError() then gives.
};

/// A block's shared memory, unless the program asks for more with cudaFuncSetAttribute.
constexpr u64 default_shared_limit = u64{48} * 1024;

/// What a running program adds to the rules for a kernel's launches. The defaults are those for a kernel alone.
struct LaunchRules {
    u64 most_shared_bytes = default_shared_limit;
    u32 registers = 0;                     ///< That each thread uses.
    u32 most_threads = max_block_threads;  ///< The largest block whose registers fit on an SM.
    bool is_before_cuda_13 = false;        ///< CUDA 12 has another error for an impossible grid or block.
};

/// Whether no kernel could have that grid and block.
bool has_impossible_shape(const LaunchConfig& launch);
std::optional<LaunchRefusal> refusal_of(const LaunchConfig& launch, u64 static_shared_bytes,
                                        u32 launch_bounds = max_block_threads, const LaunchRules& rules = {});

enum class WarpOrder : u8 { in_order, reversed, random, lane_by_lane };

constexpr EnumNames<WarpOrder, 4> order_names{{{WarpOrder::in_order, "in-order"},
                                               {WarpOrder::reversed, "reversed"},
                                               {WarpOrder::random, "random"},
                                               {WarpOrder::lane_by_lane, "lane-by-lane"}}};

/// The order in which the emulator runs a block's warps.
struct Schedule {
    WarpOrder order = WarpOrder::in_order;
    u32 seed = 1;
    bool operator==(const Schedule&) const = default;
};

}  // namespace warplens
