#include "cli/reports/program_report.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "core/finding.h"
#include "program/speed_summary.h"
#include "program/verdict.h"
#include "timing/timing_json.h"

namespace warplens::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string speed_text(const ProgramTrace& trace) {
    std::string text = fmt::format("{}\n", note_on_times(trace));
    for (const TimedWork& work : timed_work(trace))
        text += fmt::format("  {:<28} {:>7} x {:<12} {}\n", work.name.str(), grouped(work.count), work.time_text(),
                            work.detail);
    for (const auto& [advice, file, related] : advice_on(trace))
        text += fmt::format("\n{}: advice: {}\n  {}\n  {}\n", place_of(trace, {file, advice.line}), advice.kind,
                            advice.message, advice.fix);
    return text;
}

Json number_of(SourceLine line) {
    return line.line > 0 ? Json(line.line) : Json();
}

Json to_json(const ProgramTrace& trace, const ProgramFinding& finding) {
    Json lines = Json::array();
    Json files = Json::array();
    for (const SourceLine line : finding.related) {
        lines.push_back(line.line);
        files.push_back(trace.files.at(line.file));
    }
    return {{"kind", id_of(finding.kind)},
            {"severity", name_of(finding.severity)},
            {"file", trace.files.at(finding.line.file)},
            {"line", number_of(finding.line)},
            {"related_lines", lines},
            {"related_files", files},
            {"array", finding.array ? Json(trace.arrays.at(*finding.array).name) : Json()},
            {"message", finding.message.str()},
            {"fix", finding.fix.str()}};
}

}  // namespace

std::string place_of(const ProgramTrace& trace, SourceLine line) {
    return trace.files.at(line.file) + (line.line > 0 ? fmt::format(":{}", line.line) : "");
}

std::string program_text(const ProgramTrace& trace) {
    std::string text = fmt::format("warplens: {}\n", summarise_program(trace));
    if (trace.launch_count > 0) text += fmt::format("{}\n", tr("Kernels ran on the {}.", trace.origin));
    const bool has_times = trace.is_timed || trace.launch_count > 0;
    if (has_times) text += speed_text(trace);
    for (const Message& comparison : trace.comparisons) text += fmt::format("{}\n", comparison);
    for (const ProgramFinding& finding : trace.findings) {
        text += fmt::format("\n{}: {}: {}\n  {}\n", place_of(trace, finding.line), name_of(finding.severity),
                            id_of(finding.kind), finding.message);
        if (!finding.fix.empty()) text += fmt::format("  {}\n", finding.fix);
    }
    std::string ending;
    if (const Message verdict = verdict_on(trace); !verdict.empty()) ending += fmt::format("{}\n", verdict);
    if (const Message scope = scope_of_check(trace); !scope.empty())
        ending +=
            fmt::format("{}{}\n", scope, trace.is_sampled() ? " " + tr("--check-all checks everything.") : Message());
    return text + ((trace.findings.empty() && !has_times) || ending.empty() ? "" : "\n") + ending;
}

std::string program_json(const ProgramTrace& trace, bool on_gpu) {
    const auto sides = [](Dim3 size) { return Json::array({size.x, size.y, size.z}); };
    Json launches = Json::array();
    Json advice = Json::array();
    for (const ProgramLaunch& launch : trace.launches) {
        launches.push_back({{"kernel", launch.kernel},
                            {"file", trace.files.at(launch.line.file)},
                            {"line", number_of(launch.line)},
                            {"grid", sides(launch.config.grid)},
                            {"block", sides(launch.config.block)},
                            {"shared_bytes", launch.config.shared_bytes},
                            {"checked_blocks", launch.sample ? Json(*launch.sample) : Json()},
                            {"estimate", as_json(launch.estimate)},
                            {"measured_ms", nullptr}});
    }
    for (const ProgramAdvice& item : advice_on(trace)) {
        advice.push_back(as_json(item.advice));
        advice.back()["file"] = trace.files.at(item.file);
        advice.back()["related_lines"] = item.related_lines;
        if (item.advice.seconds == 0) advice.back()["kernel_ms"] = nullptr;
    }
    for (const HostStep& step : trace.steps) {
        if (step.launch && step.is_measured && step.on_device)
            launches[*step.launch]["measured_ms"] = 1e3 * (step.on_device->end - step.on_device->start);
    }
    Json findings = Json::array();
    for (const ProgramFinding& finding : trace.findings) findings.push_back(to_json(trace, finding));
    const Message unchecked = trace.what_is_unchecked();
    const Json json{{"format", 1},
                    {"exit", trace.exit_status ? Json(*trace.exit_status) : Json()},
                    {"backend", on_gpu ? "gpu" : "emulator"},
                    {"summary", summarise_program(trace).str()},
                    {"verdict", verdict_on(trace).str()},
                    {"times", note_on_times(trace).str()},
                    {"unchecked", unchecked.empty() ? Json() : Json(unchecked.str())},
                    {"comparisons", std::vector<std::string>(trace.comparisons.begin(), trace.comparisons.end())},
                    {"findings", findings},
                    {"advice", advice},
                    {"launch_count", trace.launch_count},
                    {"launches", launches}};
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace warplens::cli
