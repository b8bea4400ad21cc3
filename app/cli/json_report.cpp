

#include "cli/report.h"
#include "engine/summary.h"
#include "lab/timing_json.h"
#include "scene/specs.h"

namespace warplens::cli {
namespace {

Json to_json(const Job& job, const Finding& finding) {
    Json threads = Json::array();
    for (const Culprit& culprit : finding.culprits)
        threads.push_back({{"thread", culprit.thread}, {"line", culprit.line}});
    return {{"kind", id_of(finding.kind)},
            {"severity", finding.severity == Severity::error ? "error" : "warning"},
            {"line", finding.line() > 0 ? Json(finding.line()) : Json()},
            {"buffer", finding.region != 0 ? Json(job.regions[finding.region].name) : Json()},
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

Json memory_of(const Verdict& verdict) {
    constexpr std::array keys{"global_load", "global_store", "shared_load", "shared_store"};
    std::array<TrafficCount, keys.size()> totals{};
    Json lines = Json::array();
    for (const auto& [key, count] : verdict.traffic) {
        const auto kind = static_cast<size_t>(key.second);
        totals.at(kind) += count;
        lines.push_back({{"line", key.first}, {"kind", keys.at(kind)}});
        lines.back().update(to_json(key.second, count));
    }
    Json memory;
    for (size_t kind = 0; kind < keys.size(); ++kind)
        memory[keys[kind]] = to_json(static_cast<Traffic>(kind), totals[kind]);
    memory["lines"] = lines;
    return memory;
}

std::string_view name_of(Origin origin) {
    return std::array{"given", "program", "guessed-fill", "guess"}.at(static_cast<size_t>(origin));
}

Json arguments_of(const Plan& plan) {
    Json arguments = Json::object();
    for (const auto& [name, argument] : plan.scene.arguments) {
        arguments[name] = {{"spec", format_argument(argument)},
                           {"origin", name_of(plan.origins.contains(name) ? plan.origins.at(name) : Origin::given)}};
    }
    return arguments;
}

Json buffers_of(const Outcome& outcome) {
    Json buffers = Json::object();
    for (size_t index = 0; index < outcome.job().buffers.size(); ++index) {
        const Region& buffer = outcome.job().buffer(index);
        const BufferTotals& totals = outcome.picture.totals[index];
        buffers[buffer.name] = {{"type", name_of(buffer.shape.type)},
                                {"elements", buffer.shape.count},
                                {"reads", totals.reads},
                                {"writes", totals.writes},
                                {"written", totals.written},
                                {"written_more_than_once", totals.rewritten}};
    }
    return buffers;
}

Json to_json(const HostRun& run) {
    Json json{{"real", run.is_real}, {"origin", run.origin}, {"steps", Json::array()}, {"problems", Json::array()}};
    const auto span = [](const std::optional<Stretch>& stretch) {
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
        json["problems"].push_back({{"kind", host_problem_names.at(static_cast<size_t>(problem.kind))},
                                    {"line", problem.line},
                                    {"message", problem.message}});
    return json;
}

Json to_json(const TimedLaunch& timed) {
    Json json{{"launch", as_json(timed.scene.launch)}};
    json.update(as_json(timed.timing));
    json["recorded"] = timed.recorded ? as_json(*timed.recorded) : Json();
    if (timed.recorded) json["recorded"]["recorded_on"] = timed.recorded_on;
    return json;
}

}  // namespace

void print_json(const Report& contents) {
    const auto& [outcome, extras, plan, view, engine, timed, sweep] = contents;
    const Job& job = outcome.job();
    const Verdict& verdict = outcome.verdict.value();
    const bool on_gpu = outcome.picture.backend == Backend::gpu;
    Json findings = Json::array();
    for (const Finding& finding : outcome.findings) findings.push_back(to_json(job, finding));
    Json output = Json::array();
    for (const PrintedText& printed : verdict.output)
        output.push_back({{"thread", printed.thread}, {"text", printed.text}});

    Json report{
        {"format", 1},
        {"backend", on_gpu ? "gpu" : "emulator"},
        {"device", on_gpu ? Json(engine.device().name) : Json()},
        {"why_emulated", on_gpu ? Json() : Json(engine.why_emulated(outcome))},
        {"kernel", job.kernel_name},
        {"launch", as_json(job.launch())},
        {"launch_origin", name_of(plan.launch_origin)},
        {"arguments", arguments_of(plan)},
        {"notes", plan.notes},
        {"summary", summarise(outcome, extras, view)},
        {"threads", {{"launched", job.refusal ? 0 : job.launch().threads()}, {"idle", outcome.picture.threads_idle}}},
        {"findings", findings},
        {"unchecked", verdict.gap.empty() ? Json() : Json(verdict.gap)},
        {"buffers", buffers_of(outcome)},
        {"memory", memory_of(verdict)},
        {"output", output},
        {"output_truncated", verdict.output_truncated}};
    if (extras.host) report["host"] = to_json(*extras.host);
    if (timed != nullptr) report["timing"] = to_json(*timed);
    if (sweep != nullptr) report["sweep"] = as_json(*sweep);
    fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace warplens::cli
