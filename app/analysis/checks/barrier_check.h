#pragma once

#include "analysis/checks/kernel_checks.h"

namespace warplens {

/// Finds barriers that only some threads of a block reach.
class BarrierCheck final : public KernelCheck {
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

    void merge(KernelCheck& other) override;
    void add_to(CheckReport& report) override;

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
    BlockSet faulty_blocks_;  ///< Those with a finding here, or with a thread that was stopped.
};

}  // namespace warplens
