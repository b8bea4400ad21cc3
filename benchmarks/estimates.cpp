// How long an estimate takes, compiling aside: at each lesson's opening size, at its large size, and for a sweep.
#include <fmt/format.h>

#include "formats/lessons/lesson_library.h"
#include "session/pipeline.h"
#include "session/sweep_plan.h"
#include "support.h"

namespace warplens::benchmarks {
namespace {

double seconds_to_estimate(Launcher& launcher, const LaunchSpec& spec) {
    const model::Question question{model::find_gpu("h100"), false, true};
    const auto run = [&] {
        const auto start = Clock::now();
        model::estimate_launch(launcher, spec, question);
        return seconds_since(start);
    };
    return measure(run, {}).median;
}

}  // namespace

void estimate_benchmark() {
    constexpr double opening_budget = 0.05;
    constexpr double large_budget = 0.5;
    constexpr double sweep_budget = 3;
    Pipeline pipeline(BackendChoice::emulator);
    fmt::print("{:<14} {:>9} {:>9} {:>9} {:>9} {:>12} {:>9} {:>9}\n", "lesson", "opening", "/ budget", "large",
               "/ budget", "10 x blocks", "sweep", "/ budget");
    for (const LessonPtr& lesson : built_in_lessons()) {
        const Document document = open_variant(lesson, 0, pipeline.hardware("h100"));
        const double opening = seconds_to_estimate(pipeline.launcher(), spec_of(document));
        fmt::print("{:<14} {:>9} {:>9.2f}", lesson->id, format_seconds(opening), opening / opening_budget);
        const std::optional<Document> large = filling_the_gpu(document);
        const ResolvedLaunch resolved{.spec = spec_of(document)};
        if (!large || sweeps_for(document, resolved).empty()) {
            fmt::print("\n");
            continue;
        }
        LaunchSpec spec = spec_of(*large);
        const double whole = seconds_to_estimate(pipeline.launcher(), spec);
        u32& rows = spec.launch.grid[spec.launch.grid.rank() - 1];
        rows = std::max(rows / 10, 1U);
        const double tenth = seconds_to_estimate(pipeline.launcher(), spec);

        const auto start = Clock::now();
        Sweep sweep = plan_sweep(document, resolved, sweeps_for(document, resolved).front(), CacheState::warm).sweep;
        run_sweep(pipeline.profiler(), sweep);
        const double swept = seconds_since(start);
        fmt::print(" {:>9} {:>9.2f} {:>12.2f} {:>9} {:>9.2f}\n", format_seconds(whole), whole / large_budget,
                   whole / tenth, format_seconds(swept), swept / sweep_budget);
    }
}

}  // namespace warplens::benchmarks
