#include "cli/reports/report.h"

#include "cli/commands.h"
#include "cli/progress_line.h"

namespace warplens::cli {

DocumentResult run_with_progress(Pipeline& pipeline, const Options& options) {
    pipeline.launcher().set_drawn(false);
    const ProgressLine line(pipeline.launcher().progress());
    DocumentResult result = pipeline.run(document_of(options, pipeline.hardware(options.gpu)),
                                         {.coverage = options.samples ? Coverage::sample : Coverage::all});
    write_dumps(options, result);
    return result;
}

int print_report(const Options& options, const Report& report) {
    if (options.csv) {
        print_csv(report);
    } else if (options.json) {
        print_json(report);
    } else {
        print_text(report);
    }
    return report.result.has_errors() ? exit_finding : exit_clean;
}

}  // namespace warplens::cli
