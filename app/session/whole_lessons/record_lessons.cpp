#include "session/whole_lessons/whole_lessons.h"

#include <fmt/chrono.h>

#include "formats/lessons/lesson_library.h"
#include "session/sweep_plan.h"

namespace warplens {
namespace {

class Recorder {
public:
    Recorder(Profiler& profiler, const Recordings& earlier) : profiler_(profiler), earlier_(earlier) {}

    /// As it is, and at the size that `choice` asks for.
    void record_launch(const Document& document, const TimingChoice& choice) {
        const std::array specs{spec_of(document), spec_of(document_to_time(document, choice))};
        const TimingRequest request{document.lesson()->cpu_loop};
        std::optional<CheckReport> report;
        for (const LaunchSpec& spec : specs) {
            if (take_known(spec, request)) continue;
            if (!report) report = profiler_.launcher().run(specs.front()).report;
            recordings.add(spec, request, profiler_.time(spec, *report, request));
        }
    }

    void record_sweeps(Document document) {
        const std::vector<Dim3> blocks = recorded_blocks(document);
        for (const Dim3 block : blocks) {
            set_block(document, block);
            const ResolvedLaunch resolved = resolve_launch(document, profiler_.launcher(), Strictness::strict);
            record_launch(document, {.large = true});
            for (const SweepKind kind : sweeps_for(document, resolved)) {
                // A sweep over blocks is the same whichever block it starts from.
                if (block != blocks.front() && (kind == SweepKind::block || kind == SweepKind::shape)) continue;
                Sweep sweep = plan_sweep(document, resolved, kind, CacheState::warm).sweep;
                sweep.request.gpu = nullptr;
                const auto is_known = [&](const SweepPoint& point) { return take_known(point.spec, sweep.request); };
                if (std::ranges::all_of(sweep.points, is_known)) continue;
                run_sweep(profiler_, sweep);
                for (const SweepPoint& point : sweep.points) recordings.add(point.spec, sweep.request, point.timing);
            }
        }
    }

    Recordings recordings;

private:
    /// False when the launch has yet to be timed.
    bool take_known(const LaunchSpec& spec, const TimingRequest& request) {
        if (const std::optional<Timing> kept = earlier_.find(spec, request)) recordings.add(spec, request, *kept);
        return recordings.find(spec, request).has_value();
    }

    Profiler& profiler_;
    const Recordings& earlier_;
};

}  // namespace

std::string date_for_both(const std::string& earlier, const std::string& today) {
    for (const size_t length : {10, 7, 4}) {
        if (earlier.size() >= length && earlier.compare(0, length, today, 0, length) == 0)
            return today.substr(0, length);
    }
    return earlier.substr(0, 4) + "–" + today.substr(0, 4);
}

Recordings record_lessons(Profiler& profiler, const Recordings& earlier,
                          const std::function<void(const std::string&, const Recordings&)>& on_progress) {
    const Launcher& launcher = profiler.launcher();
    if (!launcher.has_gpu()) throw InputError(tr("recording needs a GPU: {}", launcher.gpu_lack()));

    Recorder recorder(profiler, earlier);
    Recordings& recordings = recorder.recordings;
    recordings = {launcher.device(), fmt::format("{:%F}", std::chrono::system_clock::now())};
    if (!earlier.timings.empty()) {
        if (earlier.device.name != recordings.device.name)
            throw InputError(tr("the times to keep are from another GPU, an {}", earlier.device.name));
        recordings.date = date_for_both(earlier.date, recordings.date);
    }
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (size_t index = 0; index < lesson->variants.size(); ++index) {
            const Variant& variant = lesson->variants[index];
            if (!variant.overrides.expects.empty()) continue;
            // With the count of SMs that a machine without a GPU assumes, so that it asks for the same launches.
            const Document document = open_variant(lesson, index);
            on_progress(lesson->id + " " + variant.id, recordings);
            recorder.record_launch(document, {});
            if (variant.is_recorded && filling_the_gpu(document)) recorder.record_sweeps(document);
        }
        for (const LessonStep& step : lesson->steps) {
            if (!step.overrides.expects.empty()) continue;
            const Document document = open_step(lesson, step);
            const TimingChoice choice{.large = step.large, .keeps_grid = step.speed.has_value()};
            recorder.record_launch(document, choice);
            if (!step.options.beside.empty())
                recorder.record_launch(to_compare_with(document, lesson->variant_named(step.options.beside)), choice);
            for (const Rival& rival : step.against) recorder.record_launch(rival_of(document, rival), choice);
        }
    }
    return recordings;
}

}  // namespace warplens
