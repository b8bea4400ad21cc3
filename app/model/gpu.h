#pragma once

#include <filesystem>

#include "backends/cuda/device.h"

/// A model of the GPU, which estimates a launch's time with no GPU. docs/model.md is the guide to this folder.
namespace warplens::model {

/// What carries out an instruction. Each of an SM's four schedulers has its own units up to `double_conversion`.
enum class Unit : u8 {
    fp32,
    integer,
    multiply,  ///< Of integers.
    fp64,
    special,  ///< Reciprocals, roots, sines, powers of two, and float to int.
    int_to_float,
    double_conversion,
    add,  ///< Of integers: `integer` or `multiply`, whichever is free.
    issue_only,
    lookup,  ///< Of a parameter, or a special register such as threadIdx.
    branch,
    barrier,
    fence,
    shuffle,
    load,
    store,
    atomic,
    none,  ///< Not an instruction: it only hands on the time at which its inputs are ready.
};

constexpr size_t pipe_count = static_cast<size_t>(Unit::add);
constexpr u32 schedulers = 4;
constexpr u32 line_bytes = 128;
/// DRAM is read two sectors at a time, and opens a page for each run of them.
constexpr u32 burst_bytes = 64;
constexpr u32 page_bytes = 512;

/// A unit's timing for one warp's instruction, in cycles.
struct Pipe {
    double latency = 0;   ///< Until the result can be used.
    double interval = 0;  ///< Until the unit takes the next.
};

/// All that the model knows of a GPU. It is a file of assets/gpus, or one that `warplens calibrate` wrote.
/// Rates are for the whole GPU and a second, unless their name says otherwise.
struct Gpu {
    std::string id;
    gpu::Device device;
    std::string calibrated_on;  ///< A date. Empty for published figures, which were never checked against hardware.
    double clock_hz = 0;

    double launch_seconds = 0;       ///< The smallest launch.
    double block_start_seconds = 0;  ///< From one block's start to the next, anywhere on the GPU.
    double block_swap_cycles = 0;    ///< From a block's end to the first instruction of the one that takes its place.
    double warp_start_cycles = 0;    ///< What each of its warps adds to that.

    std::array<Pipe, pipe_count> pipes{};
    double fp64_issue_cycles = 0;    ///< For which a double's instruction keeps its scheduler from issuing any other.
    double branch_issue_cycles = 0;  ///< The same for a branch.
    double test_cycles = 0;          ///< What a comparison's result takes longer to reach a branch.
    double branch_cycles = 0;
    double barrier_cycles = 0;
    double barrier_warp_cycles = 0;  ///< What each warp adds to that.
    double fence_cycles = 0;
    Pipe shuffle;
    Pipe constant_hit;   ///< The interval is for each address of a request.
    Pipe constant_miss;  ///< The interval is for each line.

    double shared_latency = 0;
    double shared_interval = 0;  ///< The least cycles that one request takes of the SM's load and store unit.
    double l1_latency = 0;
    double l1_interval = 0;
    double l1_line_cycles = 0;        ///< Of that unit, for each cache line that a request touches.
    double wavefront_cycles = 0;      ///< The same for each pass over the 32 banks.
    double l1_bytes = 0;              ///< Shared memory is taken from these.
    double shared_atomic_cycles = 0;  ///< For each pass of an integer atomic.
    double shared_retry_cycles = 0;   ///< For each attempt of a float atomic, which is a compare-and-swap loop.

    /// Latencies in cycles, in rising order, each as likely as the others.
    std::vector<double> l2_latencies;
    std::vector<double> dram_latencies;
    /// A DRAM that is busy for a share s of the time adds `dram_busy_cycles` times s to the `dram_busy_power`.
    double dram_busy_cycles = 0;
    double dram_busy_power = 0;

    double sm_read_bytes_a_cycle = 0;  ///< Between one SM and L2.
    double sm_write_bytes_a_cycle = 0;
    double sm_write_cycles = 0;  ///< The least for each line of a store.
    double l2_read_bytes = 0;
    double l2_read_requests = 0;  ///< Of one sector each.
    double l2_write_bytes = 0;
    double l2_partial_writes = 0;  ///< Of bursts in which a sector is only partly written.
    double l2_keeps_bytes = 0;     ///< Data up to this size stays in L2 from one launch to the next.
    double l2_loses_bytes = 0;     ///< Of data from this size on, nothing stays.
    double dram_read_bytes = 0;
    double dram_write_bytes = 0;
    double dram_pages = 0;  ///< Reads at random, each of which opens a page.

    double atomic_int_seconds = 0;  ///< For each update of one address.
    double atomic_float_seconds = 0;
    /// For each sector updated, where all lie within one line, two, four and so on. Few slices of L2 hold so little.
    std::vector<double> atomic_crowd_seconds;
    double atomic_sectors = 0;  ///< Spread over all of L2.

    double copy_in_seconds = 0;  ///< The smallest copy from the host.
    double copy_out_seconds = 0;
    double pageable_in_bytes = 0;
    double pageable_out_bytes = 0;
    double pinned_bytes = 0;
    double launch_call_seconds = 0;  ///< What queueing a launch takes of the host.

    [[nodiscard]] const Pipe& pipe(Unit unit) const { return pipes[static_cast<size_t>(unit)]; }
    /// Floating-point operations a second, where a multiply-add counts as two.
    [[nodiscard]] double peak_flops(Unit unit) const {
        return 2.0 * warp_size * schedulers * device.multiprocessors * clock_hz / pipe(unit).interval;
    }
    /// The rate of a copy within DRAM, counting reads and writes.
    [[nodiscard]] double copy_bytes() const { return 2 / (1 / dram_read_bytes + 1 / dram_write_bytes); }
    [[nodiscard]] double seconds_to_copy(u64 bytes, bool to_host, bool is_pinned) const {
        const double pageable_bytes = to_host ? pageable_out_bytes : pageable_in_bytes;
        return (to_host ? copy_out_seconds : copy_in_seconds) +
               static_cast<double>(bytes) / (is_pinned ? pinned_bytes : pageable_bytes);
    }
};

using GpuPtr = std::shared_ptr<const Gpu>;

std::string as_text(const Gpu& gpu);
/// Throws InputError.
GpuPtr load_gpu(const std::filesystem::path& file);

std::filesystem::path own_gpus_folder();
/// Those of assets/gpus, and then those of that folder.
const std::vector<GpuPtr>& known_gpus();
/// `choice` is an id or a file. With none, it is the GPU called `device_name` if that is known, and otherwise the H200.
/// Throws InputError.
GpuPtr find_gpu(const std::string& choice, const std::string& device_name = {});

}  // namespace warplens::model
