#include "cli/commands.h"
#include "cli/reports/report.h"

namespace warplens::cli {

int run_command(const Options& options) {
    Pipeline pipeline(options.backend);
    const DocumentResult result = run_with_progress(pipeline, options);
    return print_report(options, {result, pipeline.launcher()});
}

}  // namespace warplens::cli
