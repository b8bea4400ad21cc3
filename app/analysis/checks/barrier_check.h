#pragma once

#include "core/block_runs.h"
#include "core/bound_launch.h"
#include "core/finding.h"
#include "core/observer.h"

namespace warplens {

/// Finds barriers that only some threads of a block reach.
class BarrierCheck final : public Observer {
public:
    explicit BarrierCheck(const BoundLaunch& bound) : bound_(bound) {}

    void block_started(u32 block) override;
    [[nodiscard]] bool watches(const Region& /*region*/) const override { return false; }
    void barrier_reached(const WarpAt& at, u32 barrier) override { waiting_[barrier].add(at); }
    void barrier_released() override;
    void warp_stuck(const WarpAt& at, const WarpAt& absent) override;
    void outside_mask(const WarpAt& at, Mask named) override;
    void exited(const WarpAt& at) override;
    void stopped(const WarpAt& at, StopCause cause, std::string_view detail) override;

    /// Takes in what another core found in other blocks.
    void add(const BarrierCheck& other);
    [[nodiscard]] std::vector<Finding> findings() const;
    /// Those with a finding here, or with a thread that was stopped.
    [[nodiscard]] const BlockSet& faulty_blocks() const { return faulty_blocks_; }

private:
    struct ThreadGroup {
        ThreadAtLine first;
        u64 threads = 0;

        void add(const WarpAt& at);
    };

    void report(Severity severity, const ThreadGroup& waiting, const ThreadGroup& others, const Message& message,
                const Message& fix);

    const BoundLaunch& bound_;
    std::map<u32, ThreadGroup> waiting_;  ///< By barrier.
    ThreadGroup returned_;
    ThreadGroup skipped_;   ///< Those that ran to the kernel's end.
    bool faulted_ = false;  ///< An earlier fault in this block explains why threads are missing.
    std::map<std::pair<int, Severity>, Finding> findings_;
    BlockSet faulty_blocks_;
};

}  // namespace warplens
