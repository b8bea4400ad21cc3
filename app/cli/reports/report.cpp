#include "cli/reports/report.h"

#include <future>

#include "cli/commands.h"
#include "cli/print.h"

namespace warplens::cli {

DocumentResult run_with_progress(Pipeline& pipeline, const Options& options) {
    constexpr std::chrono::seconds between_reports{3};
    DocumentResult prepared = pipeline.prepare(document_of(options, pipeline.hardware()));
    const std::string launch = chevrons(prepared.resolved.spec.launch);

    std::future<DocumentResult> running =
        std::async(std::launch::async, [&] { return pipeline.run(std::move(prepared)); });
    bool reported = false;
    while (running.wait_for(between_reports) == std::future_status::timeout) {
        fmt::print(stderr, "\rChecking {}: {:.0f}% of the blocks are done. Ctrl+C cancels.", launch,
                   100 * pipeline.launcher().progress());
        reported = true;
    }
    if (reported) print_to(stderr, "\n");

    DocumentResult result = running.get();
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
