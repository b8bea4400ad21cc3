#include "cli/commands.h"
#include "cli/print.h"
#include "cli/reports/report.h"
#include "session/sweep_plan.h"

namespace warplens::cli {

int time_command(const Options& options) {
    Pipeline pipeline(options.backend);
    const DocumentResult result = run_with_progress(pipeline, options);
    const CacheState cache = options.cold ? CacheState::cold : CacheState::warm;

    if (const std::optional<SweepKind> kind = value_in(sweep_names, options.sweep)) {
        Sweep sweep = plan_sweep(result.document, result.resolved, *kind, cache).sweep;
        run_sweep(pipeline.profiler(), sweep, [](const Sweep& so_far) {
            fmt::print(stderr, "\r{}{}",
                       tr("Timed {} of {} launches. Ctrl+C cancels.", so_far.done, so_far.points.size()),
                       so_far.done == so_far.points.size() ? "\n" : "");
        });
        return print_report(options, {.result = result, .launcher = pipeline.launcher(), .sweep = &sweep});
    }

    if (options.large && !filling_the_gpu(result.document))
        throw InputError(tr("--large is for lessons. For a file, give larger buffers with --arg"));
    const TimedLaunch timed = pipeline.time(result, {options.large, cache});
    return print_report(options, {.result = result, .launcher = pipeline.launcher(), .timed = &timed});
}

}  // namespace warplens::cli
