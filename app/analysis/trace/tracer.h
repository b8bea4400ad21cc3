#pragma once

#include "launch/bound_launch.h"
#include "launch/trace/trace.h"

namespace warplens {

/// Tells the observer of the variables that a store to local memory has set.
void assign_variables_in(const BoundLaunch& bound, const Access& store, Observer& observer);

/// Records one block of a detailed run as a Trace.
class Tracer final : public Observer {
public:
    /// `when_full` is called once the trace can hold no more.
    Tracer(const BoundLaunch& bound, std::function<void()> when_full)
        : bound_(bound), when_full_(std::move(when_full)) {}

    void block_started(u32 block) override;
    [[nodiscard]] bool needs_data() const override { return true; }
    void accessed(const Access& access) override;
    void assigned(const WarpAt& at, u32 variable, const Row& values) override;
    void line_entered(const WarpAt& at, CodePlace place) override;
    void decided(const WarpAt& at, Mask found_true) override;
    void barrier_reached(const WarpAt& at, u32 barrier) override;
    void barrier_released() override { add({.kind = StepKind::barrier_release}); }
    void exited(const WarpAt& at) override { add({.kind = StepKind::exit, .at = at}); }

    [[nodiscard]] const Trace& trace() const { return trace_; }
    /// Also marks the reads of shared memory that came before it was loaded.
    Trace finish();

private:
    bool add(Step step);

    const BoundLaunch& bound_;
    std::function<void()> when_full_;
    Trace trace_;
    std::vector<int> line_of_thread_;
};

}  // namespace warplens
