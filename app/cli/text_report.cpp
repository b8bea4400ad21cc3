#include <fmt/format.h>

#include "cli/report.h"
#include "engine/summary.h"
#include "model/words.h"

namespace warplens::cli {
namespace {

void print_findings(const Outcome& outcome, const Verdict& verdict, bool says_all_is_well) {
    for (const Finding& finding : outcome.findings) {
        const std::string line = finding.line() > 0 ? fmt::format(":{}", finding.line()) : "";
        const std::string count = finding.count > 1 ? fmt::format(" (×{})", grouped(finding.count)) : "";
        fmt::print("\n{}{}: {}: {}{}\n  {}\n  {}\n", outcome.job().scene.code.file_name, line,
                   finding.severity == Severity::error ? "error" : "warning", id_of(finding.kind), count,
                   finding.message, finding.fix);
    }
    if (!verdict.gap.empty()) {
        fmt::print("\nThe check is partial: {}.\n", verdict.gap);
    } else if (outcome.findings.empty() && says_all_is_well) {
        fmt::print("No problems found.\n");
    }
}

void print_host_run(const HostRun& run) {
    fmt::print("\n{}.\n", run.origin);
    for (const HostStep& step : run.steps) fmt::print("  {:>2}  {}\n{}", step.call.line, step.note, step.output);
    for (const HostProblem& problem : run.problems)
        fmt::print("{}: {}\n", host_problem_names.at(static_cast<size_t>(problem.kind)), problem.message);
}

void print_traffic(const Verdict& verdict) {
    if (!verdict.traffic.empty()) fmt::print("\nMemory, for the code as written:\n");
    for (const auto& [key, count] : verdict.traffic) {
        const auto [line, kind] = key;
        const std::string cost = is_global(kind) ? tr("{}, {:.0f}% of the bytes used",
                                                      counted(count.transactions, "sector"), 100 * count.share_used())
                                                 : counted(count.transactions, "wavefront");
        fmt::print("  line {:<3} {:<13} {}, {}\n", line, name_of(kind), counted(count.requests, "request"), cost);
    }
}

}  // namespace

void print_text(const Report& report) {
    const auto& [outcome, extras, plan, view, engine, timed, sweep] = report;
    for (const Diagnostic& warning : outcome.prepared->built->warnings)
        fmt::print("{}:{}: compiler warning: {}\n", plan.scene.code.file_name, warning.line, warning.message);
    for (const auto* notes : {&plan.notes, &plan.origin_notes}) {
        for (const std::string& note : *notes) fmt::print("{}\n", note);
    }
    const Verdict& verdict = outcome.verdict.value();
    const std::string place = outcome.picture.backend == Backend::gpu
                                  ? engine.device().name
                                  : tr("emulator ({})", engine.why_emulated(outcome));
    fmt::print("{} on the {}\n{}\n", launch_line(outcome.job()), place, summarise(outcome, extras, view));
    if (extras.host) print_host_run(*extras.host);
    if (extras.landings) fmt::print("{}.\n", extras.landings->origin);
    print_findings(outcome, verdict, !extras.host || extras.host->problems.empty());
    if (timed != nullptr) print_timing(*timed);
    if (sweep != nullptr) print_sweep(*sweep);
    if (timed != nullptr || sweep != nullptr) return;
    print_traffic(verdict);
    if (!verdict.output.empty()) fmt::print("\nOutput:\n");
    for (const PrintedText& printed : verdict.output) {
        fmt::print("  [{}] {}{}", thread_name(outcome.job().launch(), printed.thread), printed.text,
                   printed.text.ends_with('\n') ? "" : "\n");
    }
    if (verdict.output_truncated) fmt::print("  The rest is over the limit on output.\n");
}

}  // namespace warplens::cli
