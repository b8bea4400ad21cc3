#include "lab/sweep.h"

#include "lab/recordings.h"
#include "model/language.h"

namespace warplens {
namespace {

Verdict verdict_on(Engine& engine, const Scene& probe, const std::stop_token& stop) {
    constexpr u64 most_threads = u64{1} << 16;
    const auto prepared = engine.workshop().prepare(probe);
    Verdict verdict = check(engine.workshop(), *prepared, {stop},
                            std::max<u64>(2, most_threads / std::max<u64>(probe.launch.block.count(), 1)))
                          .verdict;
    verdict.gap.clear();  // A sample is enough here, since the guarded rehearsal covers every block.
    return verdict;
}

std::optional<double> sector_use(const Verdict& verdict) {
    TrafficCount all;
    for (const auto& [key, count] : verdict.traffic) {
        if (is_global(key.second)) all += count;
    }
    return all.transactions == 0 ? std::nullopt : std::optional(all.share_used());
}

void look_up(const Engine& engine, Sweep& sweep) {
    const Recordings& recordings = shipped_recordings();
    for (SweepPoint& point : sweep.points) {
        const std::optional<Timing> timing = recordings.find(point.scene, sweep.request);
        if (!timing)
            throw InputError(
                tr("this sweep needs a GPU ({}), and none was recorded for this code and launch", engine.gpu_lack()));
        point.timing = *timing;
    }
    sweep.done = sweep.points.size();
    sweep.device = recordings.device.name;
    sweep.recorded_on = recordings.label();
}

}  // namespace

void run_sweep(Lab& lab, Sweep& sweep, const std::function<void(const Sweep&)>& report, const std::stop_token& stop) {
    Engine& engine = lab.engine();
    if (!engine.has_gpu()) {
        look_up(engine, sweep);
        return;
    }
    sweep.device = engine.device().name;
    Series series;
    if (sweep.first) {
        const Timing first =
            lab.time(*sweep.first, verdict_on(engine, *sweep.first, stop), sweep.request, series, stop);
        if (!first.gpu) throw InputError(first.no_gpu_time);
    }
    for (SweepPoint& point : sweep.points) {
        if (stop.stop_requested()) throw Cancelled();
        try {
            const Verdict verdict = verdict_on(engine, point.probe, stop);
            point.timing = lab.time(point.scene, verdict, sweep.request, series, stop);
            point.timing.sector_use = sector_use(verdict);
        } catch (const InputError& error) {
            point.timing.no_gpu_time = error.what();
        }
        ++sweep.done;
        if (report) report(sweep);
    }
}

}  // namespace warplens
