#include "timing/sweep.h"

#include "timing/recordings.h"

namespace warplens {
namespace {

CheckReport check_sample(Launcher& launcher, const LaunchSpec& probe, const std::stop_token& stop) {
    constexpr u64 most_threads = u64{1} << 16;
    const u64 blocks = std::max<u64>(2, most_threads / std::max<u64>(probe.launch.block.count(), 1));
    CheckReport report = launcher.try_blocks(launcher.bind(probe), blocks, stop).report;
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

void look_up(const Launcher& launcher, Sweep& sweep) {
    const Recordings& recordings = shipped_recordings();
    for (SweepPoint& point : sweep.points) {
        const std::optional<Timing> timing = recordings.find(point.spec, sweep.request);
        if (!timing)
            throw InputError(
                tr("this sweep needs a GPU ({}), and none was recorded for this code and launch", launcher.gpu_lack()));
        point.timing = *timing;
    }
    sweep.done = sweep.points.size();
    sweep.device = recordings.device.name;
    sweep.recorded_on = recordings.label();
}

}  // namespace

void run_sweep(Profiler& profiler, Sweep& sweep, const std::function<void(const Sweep&)>& on_progress,
               const std::stop_token& stop) {
    Launcher& launcher = profiler.launcher();
    if (!launcher.has_gpu()) {
        look_up(launcher, sweep);
        return;
    }
    sweep.device = launcher.device().name;
    TimingSeries series;
    if (sweep.first) {
        const Timing first =
            profiler.time(*sweep.first, check_sample(launcher, *sweep.first, stop), sweep.request, series, stop);
        if (!first.gpu) throw InputError(first.no_gpu_time);
    }
    for (SweepPoint& point : sweep.points) {
        if (stop.stop_requested()) throw Cancelled();
        try {
            const CheckReport report = check_sample(launcher, point.probe, stop);
            point.timing = profiler.time(point.spec, report, sweep.request, series, stop);
            point.timing.sector_use = sector_use(report);
        } catch (const InputError& error) {
            point.timing.no_gpu_time = message_of(error);
        }
        ++sweep.done;
        if (on_progress) on_progress(sweep);
    }
}

}  // namespace warplens
