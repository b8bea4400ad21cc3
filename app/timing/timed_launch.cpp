#include "timing/timed_launch.h"

#include "timing/recordings.h"

namespace warplens {

TimedLaunch time_launch(Profiler& profiler, const LaunchSpec& spec, const CheckReport& report,
                        const TimingRequest& request, const std::stop_token& stop) {
    TimedLaunch timed{spec, launch_line(*profiler.launcher().bind(spec)), profiler.time(spec, report, request, stop)};
    if (profiler.launcher().has_gpu()) return timed;
    if (const std::optional<Timing> recorded = shipped_recordings().find(spec, request)) {
        timed.recorded = recorded->gpu;
        timed.recorded_on = shipped_recordings().label();
    }
    return timed;
}

}  // namespace warplens
