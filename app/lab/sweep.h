#pragma once

#include "engine/plan.h"
#include "lab/lab.h"

namespace warplens {

/// In the order of `sweep_names`.
enum class SweepKind : u8 { block, shape, grid, size };

struct SweepPoint {
    u64 x = 0;     ///< Threads a block, blockDim.x, blocks, or elements.
    u64 y = 1;     ///< blockDim.y.
    Scene scene;   ///< What is timed.
    Scene probe;   ///< The same kernel and block, at a size that the emulator checks quickly.
    Setup chosen;  ///< The learner's set-up with this point's value in it.
    Timing timing;

    /// A launch with wrong results has no time worth comparing.
    [[nodiscard]] bool counts() const { return timing.gpu && timing.gpu->result != ResultCheck::wrong; }
    [[nodiscard]] double seconds() const { return timing.gpu->kernel.median; }
};

struct Sweep {
    SweepKind kind = SweepKind::block;
    TimingRequest request;
    std::string title;           ///< The kernel, and what stays fixed.
    std::optional<Scene> first;  ///< For the learner's own kernel, the launch whose results the others must repeat.
    std::vector<SweepPoint> points;
    size_t done = 0;
    std::string device;
    std::string recorded_on;  ///< Empty for times measured here.
};

/// The sweeps that suit a kernel, the most telling first.
std::vector<SweepKind> sweeps_for(const Setup& setup, const Plan& plan);

/// The launches of a sweep, not yet timed. Throws InputError when this kind does not suit the kernel.
Sweep plan_sweep(const Setup& setup, const Plan& plan, SweepKind kind, CacheState cache);

/// Times each point, and calls `report` after each. With no GPU it takes the times from the recordings, and throws
/// InputError if they are not there. Throws Cancelled.
void run_sweep(Lab& lab, Sweep& sweep, const std::function<void(const Sweep&)>& report = {},
               const std::stop_token& stop = {});

/// The blocks with which a lesson's sweeps over the grid and over n are recorded.
std::vector<Dim3> recorded_blocks(const Setup& setup);

}  // namespace warplens
