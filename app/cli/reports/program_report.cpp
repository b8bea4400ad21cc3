#include "cli/reports/program_report.h"

#include <nlohmann/json.hpp>

#include "program/verdict.h"
#include "timing/timing_json.h"

namespace warplens::cli {
namespace {

using Json = nlohmann::ordered_json;

Message note_on_times() {
    return tr("Times that the program measures are not a GPU's.");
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

std::string program_text(const ProgramTrace& trace) {
    std::string text = fmt::format("warplens: {}\n", summarise_program(trace));
    if (trace.launch_count > 0)
        text += fmt::format("{} {}\n", tr("Kernels ran on the {}.", trace.origin), note_on_times());
    for (const ProgramFinding& finding : trace.findings) {
        const std::string line = finding.line.line > 0 ? fmt::format(":{}", finding.line.line) : "";
        text += fmt::format("\n{}{}: {}: {}\n  {}\n", trace.files.at(finding.line.file), line,
                            name_of(finding.severity), id_of(finding.kind), finding.message);
        if (!finding.fix.empty()) text += fmt::format("  {}\n", finding.fix);
    }
    std::string ending;
    if (const Message verdict = verdict_on(trace); !verdict.empty()) ending += fmt::format("{}\n", verdict);
    if (const Message scope = scope_of_check(trace); !scope.empty())
        ending +=
            fmt::format("{}{}\n", scope, trace.is_sampled() ? " " + tr("--check-all checks everything.") : Message());
    return text + (trace.findings.empty() || ending.empty() ? "" : "\n") + ending;
}

std::string program_json(const ProgramTrace& trace, bool on_gpu) {
    const auto sides = [](Dim3 size) { return Json::array({size.x, size.y, size.z}); };
    Json launches = Json::array();
    Json advice = Json::array();
    std::set<std::tuple<std::string_view, u32, int>> advised;
    for (const ProgramLaunch& launch : trace.launches) {
        launches.push_back({{"kernel", launch.kernel},
                            {"file", trace.files.at(launch.line.file)},
                            {"line", number_of(launch.line)},
                            {"grid", sides(launch.config.grid)},
                            {"block", sides(launch.config.block)},
                            {"shared_bytes", launch.config.shared_bytes},
                            {"checked_blocks", launch.sample ? Json(*launch.sample) : Json()},
                            {"estimate", as_json(launch.estimate)}});
        if (!launch.estimate) continue;
        // One piece of advice for each kind and line, however often the kernel runs.
        for (const model::Advice& item : launch.estimate->advice) {
            if (!advised.emplace(item.kind, launch.kernel_file, item.line).second) continue;
            advice.push_back(as_json(item));
            advice.back()["file"] = trace.files.at(launch.kernel_file);
        }
    }
    Json findings = Json::array();
    for (const ProgramFinding& finding : trace.findings) findings.push_back(to_json(trace, finding));
    const Message unchecked = trace.what_is_unchecked();
    const Json json{{"format", 1},
                    {"exit", trace.exit_status ? Json(*trace.exit_status) : Json()},
                    {"backend", on_gpu ? "gpu" : "emulator"},
                    {"summary", summarise_program(trace).str()},
                    {"verdict", verdict_on(trace).str()},
                    {"times", note_on_times().str()},
                    {"unchecked", unchecked.empty() ? Json() : Json(unchecked.str())},
                    {"findings", findings},
                    {"advice", advice},
                    {"launch_count", trace.launch_count},
                    {"launches", launches}};
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace warplens::cli
