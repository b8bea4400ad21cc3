#include "cli/print.h"
#include "cli/reports/report.h"
#include "core/finding.h"
#include "session/resolve/guessed_findings.h"
#include "ui/views/view_table.h"

namespace warplens::cli {
namespace {

void print_findings(const DocumentResult& result, bool says_all_is_well) {
    const Message caveat = caveat_of(result.resolved);
    const CheckReport& report = result.report;
    for (const Finding& finding : report.findings) {
        const std::string line = finding.line() > 0 ? fmt::format(":{}", finding.line()) : "";
        const std::string count = finding.count > 1 ? fmt::format(" (×{})", grouped(finding.count)) : "";
        print_out("\n{}{}: {}: {}{}\n  {}\n", result.bound().spec.code.file_name, line, name_of(finding.severity),
                  id_of(finding.kind), count, finding.message);
        if (!finding.fix.empty()) print_out("  {}\n", finding.fix);
    }
    if (!report.unchecked.empty()) {
        print_out("\n{}\n", tr("The check is partial: {}.", report.unchecked));
    } else if (report.findings.empty() && says_all_is_well) {
        print_out("{}\n", caveat.empty() ? tr("No problems found.") : tr("Nothing goes wrong in this one launch."));
    }
    if (!caveat.empty()) print_out("{}{}\n", report.findings.empty() ? "" : "\n", caveat);
}

void print_host_run(const ProgramTrace& run) {
    print_out("\n{}.\n", run.origin);
    for (const HostStep& step : run.steps) print_out("  {:>2}  {}\n{}", step.call.line, step.note, step.output);
    for (const HostProblem& problem : run.problems) print_out("{}: {}\n", problem.id, problem.with_cause());
}

void print_traffic(const CheckReport& report) {
    if (!report.traffic.empty())
        print_out("\n{}\n", report.sample ? tr("Memory, for the code as written, in the checked blocks:")
                                          : tr("Memory, for the code as written:"));
    for (const auto& [key, count] : report.traffic) {
        const auto [line, kind] = key;
        const std::string cost = is_global(kind) ? tr("{}, {:.0f}% of the bytes used",
                                                      counted(count.transactions, "sector"), 100 * count.share_used())
                                                 : counted(count.transactions, "wavefront");
        print_out("  {:<8} {:<13} {}, {}\n", tr("line {}", line), name_of(kind), counted(count.requests, "request"),
                  cost);
    }
}

}  // namespace

void print_text(const Report& contents) {
    const auto& [result, launcher, timed, sweep, advice] = contents;
    const ResolvedLaunch& resolved = result.resolved;
    const std::optional<ProgramTrace>& program = result.program;
    for (const Diagnostic& warning : result.warnings())
        print_out("{}:{}: compiler warning: {}\n", resolved.spec.code.file_name, warning.line, warning.message);
    for (const Message& note : resolved.notes) print_out("{}\n", note);
    for (const std::string& sentence : describe_origins(resolved)) print_out("{}\n", sentence);
    const CheckReport& report = result.report;
    const std::string place = result.maps.backend == BackendKind::gpu
                                  ? Message(launcher.device().name)
                                  : tr("emulator ({})", launcher.why_emulated(result));
    print_out("{}\n{}\n", tr("{} on the {}", launch_line(result.bound()), place), ui::sentence_for(result));
    if (!ui::sentence_for(result).str().ends_with(report.comparison.str())) print_out("{}\n", report.comparison);
    if (program) print_host_run(*program);
    if (result.schedule) print_out("{}.\n", result.schedule->origin);
    print_findings(result, !program || program->problems.empty());
    if (timed != nullptr) print_timing(*timed, advice);
    if (sweep != nullptr) print_sweep(*sweep);
    if (timed != nullptr || sweep != nullptr) return;
    print_traffic(report);
    if (!report.output.empty()) print_out("\n{}:\n", tr("Output"));
    for (const PrintedText& printed : report.output) {
        print_out("  [{}] {}{}", thread_name(result.bound().launch(), printed.thread), printed.text,
                  printed.text.ends_with('\n') ? "" : "\n");
    }
    if (report.output_truncated) print_out("  {}\n", tr("The rest is over the limit on output."));
}

}  // namespace warplens::cli
