#include "program/launches/launch_times.h"

#include <cmath>
#include "model/estimator.h"
#include "program/memory/array_shapes.h"

namespace warplens {
namespace {

/// Sizes in one class differ by less than the model's own error.
int size_class(u64 size) {
    constexpr double step = 1.1;
    return static_cast<int>(std::log1p(static_cast<double>(size)) / std::log(step));
}

void add_numbers(std::vector<int>& likeness, const ptx::Kernel& kernel, const std::vector<SharedBytes>& arguments) {
    for (const Parameter& parameter : kernel.parameters) {
        if (!parameter.is_pointer && parameter.value) likeness.push_back(size_class(value_of(parameter, arguments)));
    }
}

}  // namespace

model::EstimatePtr LaunchTimes::estimate(const LaunchSpec& spec, bool wants_advice) const try {
    model::Estimate estimate =
        model::estimate_launch(launcher_, spec, {options_.gpu, false, wants_advice}, options_.stop);
    estimate.timeline = {};
    return std::make_shared<model::Estimate>(std::move(estimate));
} catch (const InputError&) {
    return nullptr;
}

WorkTime LaunchTimes::of_launch(const ProgramKernel& kernel, const LaunchOutcome& outcome) {
    constexpr size_t most_advised = 4;
    constexpr size_t most_told_apart = 200;
    const model::Gpu& gpu = *options_.gpu;
    const LaunchConfig& config = outcome.config;
    const double by_traffic = gpu.launch_seconds + static_cast<double>(outcome.accessed_bytes) / gpu.dram_read_bytes;
    if (!kernel.code->source) return {by_traffic};

    std::map<Likeness, Known>& all = launches_[&kernel];
    const Likeness likeness{static_cast<int>(config.block.x), static_cast<int>(config.block_threads()),
                            size_class(config.grid.count()), size_class(outcome.accessed_bytes),
                            size_class(config.shared_bytes)};
    Likeness with_numbers = likeness;
    add_numbers(with_numbers, kernel.code->flat, outcome.inputs->arguments);
    const bool is_known = all.contains(with_numbers);
    if (!is_known && !is_timing_ && !options_.shows_times && all.size() >= most_advised) {
        // Nobody can see this time, so that of a launch of the same size will do.
        const auto alike = all.lower_bound(likeness);
        const bool fits = alike != all.end() &&
                          std::ranges::equal(likeness, std::span(alike->first).first(likeness.size())) &&
                          alike->second.estimate;
        return fits ? WorkTime{alike->second.estimate->seconds, false, alike->second.estimate} : WorkTime{by_traffic};
    }
    const auto [entry, is_new] = all.try_emplace(is_known || all.size() < most_told_apart ? with_numbers : likeness);
    Known& known = entry->second;
    const LaunchSpec spec{.launch = config, .max_steps = options_.max_steps, .recorded = outcome.inputs};
    if (is_new) known.estimate = estimate(spec, all.size() <= most_advised);
    if (is_timing_ && options_.timer != nullptr && outcome.is_sound && !std::exchange(known.was_timed, true))
        known.measured = options_.timer->time_launch(spec, options_.stop);
    return {known.measured.value_or(known.estimate ? known.estimate->seconds : by_traffic), known.measured.has_value(),
            known.estimate};
}

WorkTime LaunchTimes::of_copy(u64 bytes, bool to_host, bool is_pinned) {
    constexpr u64 longest_measured = u64{64} << 20;
    const auto estimate_for = [&](u64 size) { return options_.gpu->seconds_to_copy(size, to_host, is_pinned); };
    if (!is_timing_ || options_.timer == nullptr) return {estimate_for(bytes)};
    const u64 sample = std::min(bytes, longest_measured);
    const auto [entry, is_new] = copy_factors_.try_emplace({std::bit_width(sample), to_host, is_pinned});
    std::optional<double>& factor = entry->second;
    if (const auto seconds =
            is_new ? options_.timer->time_copy(sample, to_host, is_pinned, options_.stop) : std::nullopt)
        factor = *seconds / estimate_for(sample);
    return {estimate_for(bytes) * factor.value_or(1), factor.has_value()};
}

}  // namespace warplens
