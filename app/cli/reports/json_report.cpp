#include "cli/print.h"
#include "cli/reports/report.h"
#include "core/finding.h"
#include "core/inputs/notation.h"
#include "session/resolve/guessed_findings.h"
#include "timing/timing_json.h"
#include "ui/views/view_table.h"

namespace warplens::cli {
namespace {

Json to_json(const BoundLaunch& bound, const Finding& finding) {
    Json threads = Json::array();
    for (const ThreadAtLine& culprit : finding.culprits)
        threads.push_back({{"thread", culprit.thread}, {"line", culprit.line}});
    return {{"kind", id_of(finding.kind)},
            {"severity", name_of(finding.severity)},
            {"rests_on_guess", finding.rests_on_guess},
            {"line", finding.line() > 0 ? Json(finding.line()) : Json()},
            {"buffer", finding.region != 0 ? Json(bound.regions[finding.region].name) : Json()},
            {"count", finding.count},
            {"message", finding.message},
            {"fix", finding.fix},
            {"element", finding.element ? Json(*finding.element) : Json()},
            {"threads", threads}};
}

Json to_json(Traffic kind, const TrafficCount& count) {
    return {{"requests", count.requests},
            {is_global(kind) ? "sectors" : "wavefronts", count.transactions},
            {"bytes_used", count.bytes_used}};
}

Json memory_of(const CheckReport& report) {
    constexpr EnumNames<Traffic, 4> keys{{{Traffic::global_load, "global_load"},
                                          {Traffic::global_store, "global_store"},
                                          {Traffic::shared_load, "shared_load"},
                                          {Traffic::shared_store, "shared_store"}}};
    std::map<Traffic, TrafficCount> totals;
    Json lines = Json::array();
    for (const auto& [key, count] : report.traffic) {
        const auto [line, kind] = key;
        totals[kind] += count;
        lines.push_back({{"line", line}, {"kind", name_in(keys, kind)}});
        lines.back().update(to_json(kind, count));
    }
    Json memory;
    for (const auto& [kind, name] : keys) memory[name] = to_json(kind, totals[kind]);
    memory["lines"] = lines;
    return memory;
}

Json arguments_of(const ResolvedLaunch& resolved) {
    Json arguments = Json::object();
    for (const auto& [name, argument] : resolved.spec.arguments) {
        const Origin origin = resolved.origins.contains(name) ? resolved.origins.at(name) : Origin::given;
        arguments[name] = {{"spec", format_argument(argument)}, {"origin", name_in(origin_names, origin)}};
    }
    return arguments;
}

Json buffers_of(const RunResult& result) {
    Json buffers = Json::object();
    for (size_t index = 0; index < result.bound().buffers.size(); ++index) {
        const Region& buffer = result.bound().buffer(index);
        const BufferTotals& totals = result.maps.totals[index];
        buffers[buffer.name] = {{"type", name_of(buffer.shape.type)},
                                {"elements", buffer.shape.count},
                                {"reads", totals.reads},
                                {"writes", totals.writes},
                                {"written", totals.written},
                                {"written_more_than_once", result.maps.has_owners ? Json(totals.rewritten) : Json()}};
    }
    return buffers;
}

Json to_json(const ProgramTrace& run) {
    Json json{{"real", run.is_real()}, {"origin", run.origin}, {"steps", Json::array()}, {"problems", Json::array()}};
    const auto span = [](const std::optional<TimeSpan>& stretch) {
        return stretch ? Json::array({stretch->start * 1e3, stretch->end * 1e3}) : Json();
    };
    for (const HostStep& step : run.steps) {
        json["steps"].push_back({{"line", step.call.line},
                                 {"call", step.call.function},
                                 {"error", step.error.empty() ? Json() : Json(step.error)},
                                 {"host_ms", span(step.on_host)},
                                 {"device_ms", span(step.on_device)},
                                 {"output", step.output}});
    }
    for (const HostProblem& problem : run.problems)
        json["problems"].push_back({{"kind", problem.id}, {"line", problem.line}, {"message", problem.with_cause()}});
    return json;
}

Json to_json(const TimedLaunch& timed) {
    Json json{{"launch", as_json(timed.spec.launch)}};
    json.update(as_json(timed.timing));
    json["estimate"] = as_json(timed.timing.estimate);
    json["no_estimate"] = timed.timing.estimate ? Json() : Json(timed.timing.no_estimate);
    json["recorded"] = timed.recorded ? as_json(*timed.recorded) : Json();
    if (timed.recorded) json["recorded"]["recorded_on"] = timed.origin;
    return json;
}

}  // namespace

void print_json(const Report& contents) {
    const auto& [result, launcher, timed, sweep, advice] = contents;
    const ResolvedLaunch& resolved = result.resolved;
    const BoundLaunch& bound = result.bound();
    const CheckReport& report = result.report;
    const bool on_gpu = result.maps.backend == BackendKind::gpu;
    Json findings = Json::array();
    for (const Finding& finding : result.report.findings) findings.push_back(to_json(bound, finding));
    Json output = Json::array();
    for (const PrintedText& printed : report.output)
        output.push_back({{"thread", printed.thread}, {"text", printed.text}});

    std::vector<Message> notes = resolved.notes;
    if (const Message caveat = caveat_of(resolved); !caveat.empty()) notes.push_back(caveat);
    Message unchecked = report.unchecked;
    if (unchecked.empty() && !resolved.other_launches.empty())
        unchecked = tr("the program's other launches, of {}", listed(resolved.other_launches));
    Json warnings = Json::array();
    for (const Diagnostic& warning : result.warnings())
        warnings.push_back({{"line", warning.line}, {"message", warning.message}});

    Json json{
        {"format", 1},
        {"backend", on_gpu ? "gpu" : "emulator"},
        {"device", on_gpu ? Json(launcher.device().name) : Json()},
        {"why_emulated", on_gpu ? Json() : Json(launcher.why_emulated(result))},
        {"kernel", bound.kernel_name},
        {"launch", as_json(bound.launch())},
        {"launch_origin", name_in(origin_names, resolved.launch_origin)},
        {"arguments", arguments_of(resolved)},
        {"notes", notes},
        {"compiler_warnings", warnings},
        {"summary", ui::sentence_for(result)},
        {"threads", {{"launched", bound.refusal ? 0 : bound.launch().threads()}, {"idle", result.maps.threads_idle}}},
        {"comparison", report.comparison.empty() ? Json() : Json(report.comparison.str())},
        {"findings", findings},
        {"unchecked", unchecked.empty() ? Json() : Json(unchecked)},
        {"checked_blocks", report.sample ? Json(*report.sample) : Json()},
        {"buffers", buffers_of(result)},
        {"memory", memory_of(report)},
        {"output", output},
        {"output_truncated", report.output_truncated}};
    if (result.program) json["host"] = to_json(*result.program);
    if (timed != nullptr) json["timing"] = to_json(*timed);
    if (timed != nullptr || sweep != nullptr) json["advice"] = Json::array();
    for (const model::Advice& item : advice) json["advice"].push_back(as_json(item));
    if (sweep != nullptr) json["sweep"] = as_json(*sweep);
    print_out("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace warplens::cli
