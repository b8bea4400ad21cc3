#include "cli/commands.h"
#include "cli/print.h"
#include "cli/reports/report.h"
#include "session/speed/launch_advice.h"

namespace warplens::cli {

int time_command(const Options& options) {
    Pipeline pipeline(options.backend);
    const DocumentResult result = run_with_progress(pipeline, options);
    const CacheState cache = options.cold ? CacheState::cold : CacheState::warm;

    if (const std::optional<SweepKind> kind = value_in(sweep_names, options.sweep)) {
        Sweep sweep = plan_sweep(result.document, result.resolved, *kind, cache).sweep;
        run_sweep(pipeline.profiler(), sweep, [shown = size_t{0}](const Sweep& so_far) mutable {
            if (std::exchange(shown, so_far.done) == so_far.done) return;
            fmt::print(stderr, "\r{}{}",
                       tr("Timed {} of {} launches. Ctrl+C cancels.", so_far.done, so_far.points.size()),
                       so_far.done == so_far.points.size() ? "\n" : "");
        });
        return print_report(options, {.result = result, .launcher = pipeline.launcher(), .sweep = &sweep});
    }

    if (options.large && !filling_the_gpu(result.document))
        throw InputError(tr("--large is for lessons. For a file, give larger buffers with --arg"));
    const TimingChoice choice{options.large, cache};
    const TimedLaunch timed = pipeline.time(result, choice);
    std::vector<model::Advice> advice;
    if (timed.timing.estimate && !result.has_errors()) {
        for (const Suggestion& suggestion :
             suggestions_for(pipeline.profiler(), result.document, result.resolved, choice, *timed.timing.estimate))
            advice.push_back(suggestion.advice);
    }
    return print_report(options,
                        {.result = result, .launcher = pipeline.launcher(), .timed = &timed, .advice = advice});
}

}  // namespace warplens::cli
