#pragma once

#include "model/estimate.h"
#include "model/sm/sm.h"

namespace warplens::model {

/// One launch on one GPU: its sample of blocks, simulated on one SM and scaled to the grid.
class LaunchModel {
public:
    /// `bound` has the optimised kernel that `code` was made from. Both must outlive this.
    /// Throws InputError for a launch that has no time, and Cancelled.
    LaunchModel(const BoundLaunch& bound, const MachineCode& code, GpuPtr gpu, bool is_cold,
                const std::stop_token& stop);

    [[nodiscard]] Estimate estimate() const;
    [[nodiscard]] double seconds_with(Remedy remedy) const;

private:
    void choose_blocks();
    [[nodiscard]] Setting setting(Remedy remedy, bool has_queues) const;
    /// What a cycle for which something is busy in the simulation comes to for the whole grid.
    [[nodiscard]] double busy_seconds(double cycles) const;
    /// Without the launch's own.
    [[nodiscard]] double grid_seconds(const Setting& setting, const SmRun& run) const;

    const BoundLaunch& bound_;
    const MachineCode& code_;
    GpuPtr gpu_;
    gpu::Occupancy occupancy_;
    Spread spread_;
    Sample sample_;
    SharedCosts costs_;
    std::vector<const BlockTrace*> simulated_;
    double simulated_work_ = 0;
    const BlockTrace* heaviest_ = nullptr;
};

}  // namespace warplens::model
