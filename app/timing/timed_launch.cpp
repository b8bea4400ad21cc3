#include "timing/timed_launch.h"

#include "model/wording.h"
#include "timing/recordings.h"

namespace warplens {

std::optional<Seconds> TimedLaunch::kernel_time() const {
    if (gpu() && gpu()->kernel.is_steady()) return Seconds{gpu()->kernel.median};
    return timing.estimate ? std::optional(Seconds{timing.estimate->seconds, true}) : std::nullopt;
}

Message TimedLaunch::kernel_origin() const {
    const std::optional<Seconds> time = kernel_time();
    if (!time) return tr("there is no time: {}", timing.no_estimate.empty() ? timing.no_gpu_time : timing.no_estimate);
    if (time->is_estimate) return model::origin_of(*timing.estimate->gpu);
    return recorded ? origin : tr("measured on the {}", origin);
}

TimedLaunch estimate_timing(Profiler& profiler, const LaunchSpec& spec, const TimingRequest& request,
                            const std::stop_token& stop) {
    TimedLaunch timed{spec, launch_line(*profiler.launcher().bind(spec)), profiler.estimate(spec, request, true, stop)};
    if (profiler.launcher().has_gpu()) {
        timed.origin = profiler.launcher().device().name;
    } else if (const std::optional<Timing> recorded = shipped_recordings().find(spec, request)) {
        timed.recorded = recorded->gpu;
        timed.origin = shipped_recordings().label();
    }
    return timed;
}

TimedLaunch time_launch(Profiler& profiler, const LaunchSpec& spec, const CheckReport& report,
                        const TimingRequest& request, const std::stop_token& stop) {
    TimedLaunch timed = estimate_timing(profiler, spec, request, stop);
    Timing measured = profiler.time(spec, report, request, stop);
    measured.estimate = timed.timing.estimate;
    measured.no_estimate = timed.timing.no_estimate;
    timed.timing = std::move(measured);
    return timed;
}

}  // namespace warplens
