#include "session/whole_lessons/whole_lessons.h"

#include <fmt/chrono.h>

#include "formats/lessons/lesson_library.h"
#include "session/sweep_plan.h"

namespace warplens {
namespace {

class Recorder {
public:
    Recorder(Profiler& profiler, const Recordings& earlier) : profiler_(profiler), earlier_(earlier) {}

    void record_launch(const Document& document, bool also_large) {
        std::vector<LaunchSpec> specs{spec_of(document)};
        const std::optional<Document> large = filling_the_gpu(document);
        if (also_large && large) specs.push_back(spec_of(*large));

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
            record_launch(document, true);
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
    throw InputError(tr("the times to keep are of another year: record them all again"));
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
            recorder.record_launch(document, false);
            if (variant.is_recorded && filling_the_gpu(document)) recorder.record_sweeps(document);
        }
        for (const LessonStep& step : lesson->steps) {
            if (!step.overrides.expects.empty()) continue;
            Document document = open_step(lesson, step);
            recorder.record_launch(document, step.large);
            if (!step.options.beside.empty())
                recorder.record_launch(to_compare_with(document, lesson->variant_named(step.options.beside)),
                                       step.large);
            if (step.against.empty()) continue;
            document.source = LessonSource{lesson, lesson->variant_named(step.against)};
            recorder.record_launch(document, step.large);
        }
    }
    return recordings;
}

}  // namespace warplens
