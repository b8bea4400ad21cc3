#include "session/whole_lessons/whole_lessons.h"

#include <fmt/chrono.h>

#include "formats/lessons/lesson_library.h"
#include "session/sweep_plan.h"

namespace warplens {
namespace {

void record_launch(Profiler& profiler, const Document& document, bool also_large, Recordings& recordings) {
    std::vector<LaunchSpec> specs{spec_of(document)};
    const std::optional<Document> large = filling_the_gpu(document);
    if (also_large && large) specs.push_back(spec_of(*large));

    const CheckReport report = profiler.launcher().run(specs.front()).report;
    const TimingRequest request{document.lesson()->cpu_loop};
    for (const LaunchSpec& spec : specs) {
        if (!recordings.find(spec, request)) recordings.add(spec, request, profiler.time(spec, report, request));
    }
}

void record_sweeps(Profiler& profiler, Document document, Recordings& recordings) {
    const std::vector<Dim3> blocks = recorded_blocks(document);
    for (const Dim3 block : blocks) {
        set_block(document, block);
        const ResolvedLaunch resolved = resolve_launch(document, profiler.launcher(), Strictness::strict);
        record_launch(profiler, document, true, recordings);
        for (const SweepKind kind : sweeps_for(document, resolved)) {
            // A sweep over blocks is the same whichever block it starts from.
            if (block != blocks.front() && (kind == SweepKind::block || kind == SweepKind::shape)) continue;
            Sweep sweep = plan_sweep(document, resolved, kind, CacheState::warm).sweep;
            run_sweep(profiler, sweep);
            for (const SweepPoint& point : sweep.points) recordings.add(point.spec, sweep.request, point.timing);
        }
    }
}

}  // namespace

Recordings record_lessons(Profiler& profiler,
                          const std::function<void(const std::string&, const Recordings&)>& on_progress) {
    const Launcher& launcher = profiler.launcher();
    if (!launcher.has_gpu()) throw InputError(tr("recording needs a GPU: {}", launcher.gpu_lack()));

    Recordings recordings{launcher.device(), fmt::format("{:%F}", std::chrono::system_clock::now())};
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (size_t index = 0; index < lesson->variants.size(); ++index) {
            const Variant& variant = lesson->variants[index];
            if (!variant.overrides.expects.empty()) continue;
            // With the count of SMs that a machine without a GPU assumes, so that it asks for the same launches.
            const Document document = open_variant(lesson, index);
            on_progress(lesson->id + " " + variant.id, recordings);
            record_launch(profiler, document, false, recordings);
            if (variant.is_recorded && filling_the_gpu(document)) record_sweeps(profiler, document, recordings);
        }
        for (const LessonStep& step : lesson->steps) {
            if (!step.overrides.expects.empty()) continue;
            Document document = open_step(lesson, step);
            record_launch(profiler, document, step.large, recordings);
            for (const std::string& other : {step.against, step.options.beside}) {
                if (other.empty()) continue;
                document.source = LessonSource{lesson, lesson->variant_named(other)};
                record_launch(profiler, document, step.large, recordings);
            }
        }
    }
    return recordings;
}

}  // namespace warplens
