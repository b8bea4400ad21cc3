#pragma once

#include "backends/cuda/device.h"
#include "model/estimate.h"

namespace warplens {

/// Repeated measurements of one thing, in seconds.
struct Measurement {
    double median = 0;
    double low = 0;   ///< The lower quartile.
    double high = 0;  ///< The upper quartile.
    size_t runs = 0;  ///< 0 for what was not measured.
    u64 bytes = 0;    ///< What one run moves. A kernel's reads of a buffer count up to its size, and so do its writes.

    bool was_disturbed = false;  ///< Other programs had the cores for much of the time.

    [[nodiscard]] double gigabytes_per_second() const {
        return median > 0 ? static_cast<double>(bytes) / median / 1e9 : 0;
    }
    /// Whether the median's standard error is within about 1%.
    [[nodiscard]] bool has_converged() const;
    /// Whether it is fit to show at all: undisturbed, and with its middle half within 15% of the median.
    [[nodiscard]] bool is_steady() const { return !was_disturbed && high - low <= 0.3 * median; }
    /// What reports call stable.
    [[nodiscard]] bool is_reliable() const { return has_converged() && is_steady(); }
};

/// "±2%": half the distance between the quartiles.
std::string spread_of(const Measurement& time);

Measurement summarise(std::vector<double> seconds);

/// Calls `run`, which returns its own duration, to warm up and then until the median is stable or patience runs out.
/// Throws Cancelled.
Measurement measure(const std::function<double()>& run, const std::stop_token& stop);

/// Sharing a loop out costs microseconds. Where it has cost far more, its threads were waiting for a core.
bool waited_for_cores(const Measurement& all_cores, const Measurement& one_core);

/// Whether a kernel finds its data where the run before left it, or the L2 cache full of something else.
enum class CacheState : u8 { warm, cold };
constexpr EnumNames<CacheState, 2> cache_names{{{CacheState::warm, "warm"}, {CacheState::cold, "cold"}}};

/// What the timed code's own output was held against.
enum class ResultCheck : u8 { no_findings, matches_cpu, matches_first, wrong };
constexpr EnumNames<ResultCheck, 4> result_names{{{ResultCheck::no_findings, "no-findings"},
                                                  {ResultCheck::matches_cpu, "matches-cpu-loop"},
                                                  {ResultCheck::matches_first, "matches-first-launch"},
                                                  {ResultCheck::wrong, "wrong"}}};

struct GpuTimes {
    Measurement copy_in;
    Measurement kernel;
    Measurement copy_out;
    Measurement launch_call;  ///< A host timer around the launch, with no synchronising.
    gpu::Occupancy occupancy;
    double copy_bandwidth = 0;  ///< This GPU's device-to-device copy in GB/s, counting reads and writes.
    ResultCheck result = ResultCheck::no_findings;

    [[nodiscard]] double with_copies() const { return copy_in.median + kernel.median + copy_out.median; }
    [[nodiscard]] double share_of_copy() const { return kernel.gigabytes_per_second() / copy_bandwidth; }
};

/// A time, and which kind it is.
struct Seconds {
    double value = 0;
    bool is_estimate = false;

    [[nodiscard]] std::string text() const;
};

struct Timing {
    std::optional<GpuTimes> gpu;
    Message no_gpu_time;  ///< Why `gpu` is absent.
    CacheState cache = CacheState::warm;
    std::optional<Measurement> cpu;  ///< On one core.
    std::optional<Measurement> cpu_all_cores;
    u32 cores = 1;
    std::optional<double> sector_use;  ///< The share of fetched bytes that are used, from the emulator.
    model::EstimatePtr estimate;
    Message no_estimate;  ///< Why that is null, although it was asked for.
};

/// What a sweep varies.
enum class SweepKind : u8 { block, shape, grid, size };

constexpr EnumNames<SweepKind, 4> sweep_names{
    {{SweepKind::block, "block"}, {SweepKind::shape, "shape"}, {SweepKind::grid, "grid"}, {SweepKind::size, "n"}}};

}  // namespace warplens
