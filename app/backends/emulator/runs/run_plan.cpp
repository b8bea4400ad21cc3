// Spreads a run's blocks over the cores. Each core takes its blocks in rising order, so if no core writes an element
// that another uses, the result is that of all blocks in order.
#include "backends/emulator/runs/run_plan.h"

#include <ranges>
#include <thread>

#include "backends/emulator/runs/core.h"
#include "compiler/kernel_cache.h"
#include "platform/cores.h"

namespace warplens::emulator {
namespace {

u64 cores_for(const BoundLaunch& bound, const RunPlan& plan, const RunControl& control) {
    constexpr u64 warps_worth_a_core = 32;
    if (bound.refusal || !plan.uses_cores) return 1;
    const u64 blocks = plan.blocks.value_or(bound.launch().grid.count());
    if (control.cores > 0) return std::min<u64>(control.cores, blocks);
    const u64 useful = std::min(blocks, blocks * bound.launch().block_warps() / warps_worth_a_core);
    return std::clamp<u64>(useful, 1, platform::usable_cores());
}

class Attempt {
public:
    Attempt(const BoundLaunch& bound, const RunPlan& plan, const RunControl& control)
        : run_(bound, plan, cores_for(bound, plan, control)),
          control_(control),
          blocks_(bound.refusal ? 0 : plan.blocks.value_or(bound.launch().grid.count())),
          end_(blocks_),
          has_atomics_(bound.kernel->flat.uses("atom") || bound.kernel->flat.uses("red")) {}

    /// Absent if a loop stopped the launch when later blocks had begun. `end` then tells how many should have run.
    std::optional<RunResult> run() {
        const std::stop_callback pass_on(control_.stop, [&] { run_.abandon.request_stop(); });
        if (control_.progress != nullptr) control_.progress->start();
        std::list<Core> cores;
        for (u64 index = 0; index < run_.cores; ++index) cores.emplace_back(run_);
        if (run_.plan.runs_only_sample) {
            for (const u32 block : run_.plan.sample.value()) {
                if (!cores.front().run_block(block)) break;
            }
            return cores.front().finish(cores);
        }
        // The first block decides on the budget, so no other core may change what it finds.
        if (run_.plan.budget && blocks_ > 0) run_stretch(cores.front(), take_stretch(1));
        {
            std::vector<std::jthread> helpers;
            for (Core& core : cores | std::views::drop(1))
                platform::move_off_this_core(helpers.emplace_back([&] { work(core); }));
            work(cores.front());
        }
        if (control_.stop.stop_requested()) throw Cancelled();
        if (failure_) std::rethrow_exception(failure_);
        for (Core& core : cores | std::views::drop(1)) cores.front().add(core);
        RunResult result = cores.front().finish(cores);
        return begun_ > end_ ? std::nullopt : std::optional(std::move(result));
    }

    [[nodiscard]] u64 end() const { return end_; }

private:
    struct Stretch {
        u64 number = 0;
        u64 first = 0;
        u64 end = 0;
    };

    /// Long stretches keep the cores in different pages of memory, and short ones at the end even out the work. With
    /// atomics the cores take turns after each, so all are short.
    Stretch take_stretch(std::optional<u64> length = {}) {
        const std::scoped_lock lock(mutex_);
        const u64 shortest = divide_up(blocks_, 64 * run_.cores);
        const u64 longest = has_atomics_ ? 0 : (blocks_ - next_block_) / (2 * run_.cores);
        const u64 first = next_block_;
        next_block_ = std::min(first + align_up(length.value_or(std::max(shortest, longest)), run_.pack), blocks_);
        return {stretches_++, first, next_block_};
    }

    void run_stretch(Core& core, const Stretch& stretch) {
        constexpr u64 requests_between_reports = 1 << 14;
        core.atomics().start_stretch(stretch.number);
        u64 block = stretch.first;
        u64 reported_block = block;
        u64 reported_requests = core.requests();
        for (; block < stretch.end && block < end_.load(std::memory_order_relaxed); block += run_.pack) {
            if (!core.run_block(static_cast<u32>(block))) {
                const std::scoped_lock lock(mutex_);
                end_ = std::min<u64>(end_, block + 1);
            }
            if (core.requests() - reported_requests < requests_between_reports) continue;
            reported_requests = core.requests();
            report_progress(block - std::exchange(reported_block, block));
        }
        core.atomics().finish_stretch();
        report_progress(block - reported_block);
        const std::scoped_lock lock(mutex_);
        if (block > stretch.first) begun_ = std::max(begun_, std::min(block, stretch.end));
    }

    void report_progress(u64 more_blocks) {
        if (control_.progress != nullptr)
            control_.progress->set(
                std::min(1.0, static_cast<double>(done_ += more_blocks) / static_cast<double>(blocks_)));
    }

    void work(Core& core) try {
        for (Stretch stretch = take_stretch(); stretch.first < stretch.end; stretch = take_stretch())
            run_stretch(core, stretch);
    } catch (const std::exception&) {
        const std::scoped_lock lock(mutex_);
        if (!failure_) failure_ = std::current_exception();
        run_.abandon.request_stop();
    }

    SharedRun run_;
    const RunControl& control_;
    u64 blocks_;
    std::atomic<u64> end_;  ///< No block from here on should run.
    bool has_atomics_;
    std::atomic<u64> done_ = 0;

    std::mutex mutex_;
    u64 next_block_ = 0;
    u64 stretches_ = 0;
    u64 begun_ = 0;  ///< One past the highest block that has run.
    std::exception_ptr failure_;
};

void give_up_shortcut(RunPlan& plan, Rerun::Need need) {
    if (need == Rerun::Need::writable_inputs) plan.shares_inputs = false;
    if (need != Rerun::Need::exact_checks) plan.uses_cores = false;
    if (plan.checks == Checks::prechecks) plan.checks = Checks::exact;
    plan.blocks.reset();
}

}  // namespace

RunResult run_plan(const BoundLaunch& bound, RunPlan plan, const RunControl& control) {
    if (control.serial_only) give_up_shortcut(plan, Rerun::Need::writable_inputs);
    while (true) {
        try {
            Attempt attempt(bound, plan, control);
            if (std::optional<RunResult> result = attempt.run()) {
                result->report.used_cores = plan.uses_cores;
                return std::move(*result);
            }
            plan.blocks = attempt.end();
        } catch (const Rerun& rerun) {
            give_up_shortcut(plan, rerun.need);
        }
    }
}

}  // namespace warplens::emulator
