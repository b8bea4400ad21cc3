#pragma once

#include "base/basics.h"
#include "platform/process.h"

/// What warplens itself will take on. docs/limits.md gives them to users.
namespace warplens::limits {

constexpr u64 source_bytes = u64{1} << 20;
constexpr u64 source_lines = 65535;
constexpr u64 headers = 32;
constexpr int compile_seconds = 30;
constexpr u64 compiler_bytes = u64{4} << 30;
constexpr u64 decoded_pixels = u64{1} << 28;
constexpr u64 buffers = 32;

/// A launch's buffers together. It keeps them as they were, beside a copy of those that it writes.
inline u64 launch_bytes() {
    return std::max<u64>(platform::memory_bytes() / 5 * 2, u64{1} << 31);
}
constexpr u64 buffer_bytes = u64{1} << 30;  ///< Of a variable, of the device's heap, and of an array in a host script.
constexpr u64 mapped_bytes = u64{1} << 31;  ///< Of the buffers of a launch that gets access maps.
constexpr u64 image_side = 8192;
/// Elements of a buffer that gets access maps, which take up to 24 bytes for each.
constexpr u64 mapped_elements = u64{1} << 26;
constexpr u64 mapped_threads = u64{1} << 25;
constexpr u64 threads = 4'000'000'000;
constexpr u64 emulated_threads = u64{1} << 27;  ///< With maps.
/// The loads and stores by whole warps that `exec` checks in one launch, and in a program, before it takes samples.
constexpr u64 checked_requests = u64{1} << 22;
constexpr u64 program_checked_requests = u64{1} << 25;
/// Loop iterations of one block, shared among its warps, unless the buffers are large enough to need more.
constexpr u64 block_steps = u64{1} << 22;
constexpr u64 program_block_steps = u64{1} << 25;  ///< The same in a whole program, where a stop costs more.
constexpr u64 steps_an_element = 4;
constexpr u64 whole_array_steps =
    u64{1} << 22;  ///< The most that a thread gets for two passes over the largest buffer.
constexpr u32 recursion_depth = 48;
constexpr u32 program_recursion_depth = 2048;  ///< In a whole program whose stack has room for that.
constexpr u32 bracket_depth = 256;  ///< In an expression or in PTX, whose parsers use the stack for each bracket.
constexpr u64 instructions = 400'000;
constexpr u64 local_bytes = u64{64} * 1024;
constexpr u64 printed_bytes = u64{1} << 20;
/// What is kept of one block's replay, counting each lane of each step.
constexpr u64 trace_entries = 2'000'000;
constexpr u64 lineage_values = 2'500'000;  ///< The values of one block whose sources are kept.

/// For a whole program.
constexpr u32 program_seconds = 120;
constexpr u32 program_compile_seconds = 300;
constexpr u64 program_output_bytes = u64{64} << 20;
constexpr u64 program_processes = 256;  ///< That use CUDA.
constexpr int orphan_seconds = 3;       ///< For which a fork that outlives the program may make no call.
constexpr u64 program_steps = 400'000;  ///< Calls that its trace lists, and as many launches.
constexpr u64 kept_launch_bytes = u64{256} << 20;
/// For which the emulator checks launches that have run on a GPU. Those that follow have only their bounds checked.
constexpr u32 program_check_seconds = 20;
constexpr u32 program_timing_seconds = 15;  ///< For which a GPU measures launches and copies.
/// The bytes that cudaMallocPitch rounds a row up to, as on today's GPUs.
constexpr u64 pitch_alignment = 512;

}  // namespace warplens::limits
