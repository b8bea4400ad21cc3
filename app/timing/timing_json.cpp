#include "timing/timing_json.h"

#include "model/wording.h"
#include "timing/explain.h"

namespace warplens {
namespace {

/// Digits beyond these are noise.
double rounded(double value) {
    return std::stod(fmt::format("{:.5g}", value));
}

Json as_json(const std::optional<Measurement>& time) {
    if (!time || time->runs == 0) return {};
    return {{"median_ms", rounded(time->median * 1e3)},
            {"low_ms", rounded(time->low * 1e3)},
            {"high_ms", rounded(time->high * 1e3)},
            {"runs", time->runs},
            {"stable", time->is_reliable()},
            {"bytes", time->bytes},
            {"gb_per_s", rounded(time->gigabytes_per_second())}};
}

std::optional<Measurement> measurement_from(const Json& json) {
    if (json.is_null()) return std::nullopt;
    const auto seconds = [&](const char* key) { return json.at(key).get<double>() / 1e3; };
    return Measurement{seconds("median_ms"), seconds("low_ms"), seconds("high_ms"), json.at("runs"), json.at("bytes")};
}

/// A name from a later release gives the enum's first value.
template <class Enum, size_t Count>
Enum named(const EnumNames<Enum, Count>& names, const Json& name) {
    return value_in(names, name.get<std::string>()).value_or(Enum{});
}

Json optional(std::optional<double> value) {
    return value ? Json(rounded(*value)) : Json();
}

double rough_ms(double seconds) {
    return model::two_digits(seconds * 1e3);
}

Json occupancy_json(const gpu::Occupancy& fit) {
    return {{"share", fit.share()},       {"blocks", fit.blocks},
            {"warps", fit.warps},         {"most_warps", fit.most_warps},
            {"sms", fit.multiprocessors}, {"limit", name_in(gpu::limit_names, fit.limit)}};
}

}  // namespace

Json as_json(const LaunchConfig& launch) {
    const auto axes = [](Dim3 size) { return Json::array({size.x, size.y, size.z}); };
    return {{"grid", axes(launch.grid)}, {"block", axes(launch.block)}, {"shared", launch.shared_bytes}};
}

Json as_json(const GpuTimes& times) {
    const gpu::Occupancy& fit = times.occupancy;
    return {{"copy_in", as_json(times.copy_in)},
            {"kernel", as_json(times.kernel)},
            {"copy_out", as_json(times.copy_out)},
            {"host_timer", as_json(times.launch_call)},
            {"copy_gb_per_s", rounded(times.copy_bandwidth)},
            {"share_of_copy", rounded(times.share_of_copy())},
            {"result", name_in(result_names, times.result)},
            {"registers", fit.registers},
            {"shared_bytes", fit.shared_bytes},
            {"occupancy", occupancy_json(fit)}};
}

Json as_json(const model::EstimatePtr& estimate) {
    if (!estimate) return {};
    Json limits;
    for (const auto& [limit, id] : model::limit_ids) limits[std::string(id)] = rough_ms(estimate->seconds_of(limit));
    Json lines = Json::array();
    for (const auto& [line, share] : estimate->lines) {
        if (share >= 0.005) lines.push_back({{"line", line}, {"share", std::round(100 * share) / 100}});
    }
    return {{"gpu", estimate->gpu->id},
            {"gpu_name", estimate->gpu->device.name},
            {"calibrated", !estimate->gpu->calibrated_on.empty()},
            {"kernel_ms", rough_ms(estimate->seconds)},
            {"copy_in_ms", rough_ms(estimate->copy_in.seconds)},
            {"copy_out_ms", rough_ms(estimate->copy_out.seconds)},
            {"limit", name_in(model::limit_ids, estimate->limit)},
            {"why", model::explain(*estimate).str()},
            {"limits", limits},
            {"registers", estimate->occupancy.registers},
            {"shared_bytes", estimate->occupancy.shared_bytes},
            {"occupancy", occupancy_json(estimate->occupancy)},
            {"operations", model::two_digits(estimate->counts.operations)},
            {"bytes", model::two_digits(estimate->footprint_bytes)},
            {"lines", lines}};
}

Json as_json(const model::Advice& advice) {
    return {{"kind", advice.kind},
            {"line", advice.line > 0 ? Json(advice.line) : Json()},
            {"related_lines", Json::array()},
            {"message", advice.message.str()},
            {"fix", advice.fix.str()},
            {"kernel_ms", rough_ms(advice.seconds)}};
}

Json as_json(const Timing& timing) {
    return {{"gpu", timing.gpu ? as_json(*timing.gpu) : Json()},
            {"no_gpu_time", timing.gpu ? Json() : Json(timing.no_gpu_time)},
            {"cache", name_in(cache_names, timing.cache)},
            {"cpu", as_json(timing.cpu)},
            {"cpu_all_cores", as_json(timing.cpu_all_cores)},
            {"cores", timing.cores},
            {"sector_use", optional(timing.sector_use)}};
}

Json as_json(const Sweep& sweep) {
    Json points = Json::array();
    for (const SweepPoint& point : sweep.points) {
        points.push_back({{"x", point.x},
                          {"y", point.y},
                          {"launch", as_json(point.spec.launch)},
                          {"why", explain(point)},
                          {"counts", point.counts()},
                          {"estimate", as_json(point.timing.estimate)}});
        points.back().update(as_json(point.timing));
    }
    const SweepPoint* best = fastest(sweep);
    const auto wins = [&](bool all_cores) {
        return Json{{"kernel", optional(gpu_wins_from(sweep, false, all_cores))},
                    {"with_copies", optional(gpu_wins_from(sweep, true, all_cores))}};
    };
    return {{"kind", name_in(sweep_names, sweep.kind)},
            {"device", sweep.device},
            {"recorded_on", sweep.recorded_on.empty() ? Json() : Json(sweep.recorded_on)},
            {"estimated", sweep.is_estimated},
            {"conclusion", conclusion(sweep)},
            {"fastest", best == nullptr ? Json() : Json(best - sweep.points.data())},
            {"gpu_wins_from", {{"one_core", wins(false)}, {"all_cores", wins(true)}}},
            {"points", points}};
}

Timing timing_from(const Json& json) {
    Timing timing{.cache = named(cache_names, json.at("cache")),
                  .cpu = measurement_from(json.at("cpu")),
                  .cpu_all_cores = measurement_from(json.at("cpu_all_cores")),
                  .cores = json.at("cores")};
    if (!json.at("sector_use").is_null()) timing.sector_use = json["sector_use"];
    const Json& gpu = json.at("gpu");
    if (gpu.is_null()) {
        timing.no_gpu_time = json.at("no_gpu_time").get<std::string>();
        return timing;
    }
    const auto time = [&](const char* key) { return measurement_from(gpu.at(key)).value_or(Measurement{}); };
    const Json& fit = gpu.at("occupancy");
    timing.gpu = {time("copy_in"),
                  time("kernel"),
                  time("copy_out"),
                  time("host_timer"),
                  {gpu.at("registers"), gpu.at("shared_bytes"), fit.at("blocks"), fit.at("warps"), fit.at("most_warps"),
                   fit.at("sms"), named(gpu::limit_names, fit.at("limit"))},
                  gpu.at("copy_gb_per_s"),
                  named(result_names, gpu.at("result"))};
    return timing;
}

}  // namespace warplens
