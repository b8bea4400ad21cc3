#include "lab/timed_launch.h"

#include "engine/summary.h"
#include "lab/recordings.h"

namespace warplens {

TimedLaunch time_launch(Lab& lab, const Scene& scene, const Verdict& verdict, const TimingRequest& request,
                        const std::stop_token& stop) {
    TimedLaunch timed{scene, launch_line(lab.engine().workshop().prepare(scene)->job),
                      lab.time(scene, verdict, request, stop)};
    if (lab.engine().has_gpu()) return timed;
    if (const std::optional<Timing> recorded = shipped_recordings().find(scene, request)) {
        timed.recorded = recorded->gpu;
        timed.recorded_on = shipped_recordings().label();
    }
    return timed;
}

}  // namespace warplens
