#include "timing/sweep.h"

#include <future>

#include "analysis/checks/gpu_safety.h"
#include "backends/emulator/emulator_backend.h"
#include "core/finding.h"
#include "model/wording.h"
#include "platform/cores.h"
#include "timing/recordings.h"

namespace warplens {
namespace {

using Progressed = std::function<void(const Sweep&)>;

CheckReport check_sample(Launcher& launcher, const LaunchSpec& probe, u64 most_threads, const std::stop_token& stop) {
    const u64 blocks = std::max<u64>(2, most_threads / std::max<u64>(probe.launch.block.count(), 1));
    CheckReport report = launcher.run(probe, {.goal = Goal::checks, .first_blocks = blocks, .stop = stop}).report;
    report.unchecked = {};  // A sample is enough here, since the guarded trial before timing covers every block.
    return report;
}

std::optional<double> sector_use(const CheckReport& report) {
    TrafficCount all;
    for (const auto& [key, count] : report.traffic) {
        if (is_global(key.second)) all += count;
    }
    return all.transactions == 0 ? std::nullopt : std::optional(all.share_used());
}

Message other_results() {
    return tr("this launch gives other results, so its time does not count");
}

void take_measurement(SweepPoint& point, Timing measured) {
    measured.estimate = point.timing.estimate;
    point.timing = std::move(measured);
    if (!point.timing.gpu) point.fault = point.timing.no_gpu_time;
    if (point.timing.gpu && point.timing.gpu->result == ResultCheck::wrong) point.fault = other_results();
}

void measure_points(Profiler& profiler, Sweep& sweep, const Progressed& on_progress, const std::stop_token& stop) {
    constexpr u64 checked_threads = u64{1} << 16;
    Launcher& launcher = profiler.launcher();
    TimingSeries series;
    if (sweep.first) {
        const Timing first = profiler.time(*sweep.first, check_sample(launcher, *sweep.first, checked_threads, stop),
                                           sweep.request, series, stop);
        if (!first.gpu) throw InputError(first.no_gpu_time);
    }
    for (SweepPoint& point : sweep.points) {
        if (stop.stop_requested()) throw Cancelled();
        try {
            const CheckReport report = check_sample(launcher, point.probe, checked_threads, stop);
            point.timing = profiler.estimate(point.spec, sweep.request, false, stop);
            take_measurement(point, profiler.time(point.spec, report, sweep.request, series, stop));
            point.timing.sector_use = sector_use(report);
        } catch (const InputError& error) {
            point.fault = point.timing.no_gpu_time = message_of(error);
        }
        ++sweep.done;
        if (on_progress) on_progress(sweep);
    }
}

/// Estimates the points of a sweep, and keeps those from counting that a GPU's run would have shown to be wrong.
class PointEstimator {
public:
    PointEstimator(Profiler& profiler, const Sweep& sweep, const std::stop_token& stop)
        : profiler_(profiler), request_(sweep.request), stop_(stop) {
        if (!sweep.first) return;
        if (const Message fault = fault_in(check(*sweep.first)); !fault.empty()) throw InputError(fault);
        first_ = profiler.estimate(*sweep.first, request_, false, stop).estimate;
        if (first_ && is_quick(*first_)) first_results_ = results_of(*sweep.first);
    }

    void estimate(SweepPoint& point) const try {
        point.timing = profiler_.estimate(point.spec, request_, false, stop_);
        if (!point.timing.estimate) throw InputError(point.timing.no_estimate);
        const CheckReport report = check(point.probe);
        point.timing.sector_use = sector_use(report);
        point.fault = fault_in(report);
        if (point.fault.empty() && first_ && !repeats_first(point)) point.fault = other_results();
    } catch (const InputError& error) {
        point.fault = message_of(error);
    }

private:
    static bool is_quick(const model::Estimate& estimate) {
        constexpr double most_instructions = 500'000;
        return estimate.counts.instructions <= most_instructions;
    }

    static Message fault_in(const CheckReport& report) {
        if (const Finding* finding = harmful_finding(report)) return tr("mend this first: {}", id_of(finding->kind));
        return find_kind(report.findings, FindingKind::wrong_result) != nullptr ? other_results() : Message();
    }

    [[nodiscard]] CheckReport check(const LaunchSpec& probe) const {
        return check_sample(profiler_.launcher(), probe, 0, stop_);
    }

    [[nodiscard]] RunResult results_of(const LaunchSpec& spec) const {
        return emulator::check(profiler_.launcher().bind(spec), {.coverage = Coverage::none, .stop = stop_});
    }

    /// A launch that is too long to run in full must at least touch as much data as the first.
    [[nodiscard]] bool repeats_first(const SweepPoint& point) const {
        const model::Estimate& estimate = *point.timing.estimate;
        if (!first_results_ || !is_quick(estimate)) return estimate.footprint_bytes > 0.8 * first_->footprint_bytes;
        const RunResult results = results_of(point.spec);
        for (size_t buffer = 0; buffer < results.bound().buffers.size(); ++buffer) {
            if (!agrees(results.bound().buffer(buffer).shape.type, results.maps.values(buffer),
                        first_results_->maps.values(buffer)))
                return false;
        }
        return true;
    }

    Profiler& profiler_;
    TimingRequest request_;
    const std::stop_token& stop_;
    model::EstimatePtr first_;
    std::optional<RunResult> first_results_;
};

/// Fills in a few points at a time, one on each core.
void fill_points(Sweep& sweep, const std::function<void(SweepPoint&)>& fill, const Progressed& on_progress,
                 const std::stop_token& stop) {
    while (sweep.done < sweep.points.size()) {
        if (stop.stop_requested()) throw Cancelled();
        const size_t count = std::min<size_t>(platform::usable_cores(), sweep.points.size() - sweep.done);
        std::vector<std::future<void>> tasks;
        for (SweepPoint& point : std::span(sweep.points).subspan(sweep.done, count))
            tasks.push_back(std::async(std::launch::async, fill, std::ref(point)));
        for (std::future<void>& task : tasks) task.get();
        sweep.done += count;
        if (on_progress) on_progress(sweep);
    }
}

}  // namespace

Seconds SweepPoint::with_copies() const {
    if (timing.gpu) return {timing.gpu->with_copies()};
    return {timing.estimate->copy_in.seconds + seconds() + timing.estimate->copy_out.seconds, true};
}

double SweepPoint::gigabytes_per_second() const {
    return timing.gpu ? timing.gpu->kernel.gigabytes_per_second() : timing.estimate->footprint_bytes / seconds() / 1e9;
}

Message Sweep::origin() const {
    if (is_estimated) return model::origin_of(*request.gpu);
    return recorded_on.empty() ? tr("measured on the {}", device) : recorded_on;
}

void run_sweep(Profiler& profiler, Sweep& sweep, const Progressed& on_progress, const std::stop_token& stop) {
    Launcher& launcher = profiler.launcher();
    if (launcher.has_gpu() && !sweep.only_estimates) {
        sweep.device = launcher.device().name;
        return measure_points(profiler, sweep, on_progress, stop);
    }
    sweep.device = sweep.request.gpu->device.name;
    const Recordings& recordings = shipped_recordings();
    const auto recorded = [&](const SweepPoint& point) { return recordings.find(point.spec, sweep.request); };
    sweep.is_estimated = sweep.only_estimates || !std::ranges::all_of(sweep.points, [&](const SweepPoint& point) {
                             return recorded(point).has_value();
                         });
    if (!sweep.is_estimated) {
        sweep.recorded_on = recordings.label();
        const auto look_up = [&](SweepPoint& point) {
            point.timing = profiler.estimate(point.spec, sweep.request, false, stop);
            take_measurement(point, recorded(point).value());
        };
        return fill_points(sweep, look_up, on_progress, stop);
    }
    const PointEstimator estimator(profiler, sweep, stop);
    fill_points(sweep, [&](SweepPoint& point) { estimator.estimate(point); }, on_progress, stop);
    if (sweep.request.kernel_only || sweep.request.cpu_loop.empty()) return;
    // The CPU's loops need the cores to themselves.
    for (SweepPoint& point : sweep.points) {
        if (point.counts()) profiler.time_on_cpu(point.spec, sweep.request, point.timing, stop);
        if (on_progress) on_progress(sweep);
    }
}

}  // namespace warplens
