#include "program/launches/launch_times.h"

#include <cmath>

namespace warplens {
namespace {

/// Sizes in one class differ by less than the model's own error.
int size_class(u64 size) {
    constexpr double step = 1.1;
    return static_cast<int>(std::log1p(static_cast<double>(size)) / std::log(step));
}

}  // namespace

model::EstimatePtr LaunchTimes::estimate(const ProgramKernel& kernel, const LaunchConfig& config,
                                         const std::vector<SharedBytes>& arguments, u64 accessed_bytes,
                                         const std::function<LaunchSpec()>& spec) {
    constexpr size_t most_advised = 4;
    constexpr size_t most_told_apart = 200;
    Known& known = kernels_[&kernel];
    if (!known.compiles) return nullptr;
    Likeness likeness{static_cast<int>(config.block.x), static_cast<int>(config.block_threads()),
                      size_class(config.grid.count()), size_class(accessed_bytes)};
    Likeness with_numbers = likeness;
    for (const Parameter& parameter : kernel.code->flat.parameters) {
        if (parameter.is_pointer || !parameter.value) continue;
        const Bytes& argument = *arguments.at(parameter.position);
        const u64 bytes = size_of(parameter.value->type);
        if (parameter.offset + bytes <= argument.size())
            with_numbers.push_back(size_class(load_bits(argument.data() + parameter.offset, bytes)));
    }
    const bool tells_apart = known.estimates.contains(with_numbers) || known.estimates.size() < most_told_apart;
    const auto [entry, is_new] = known.estimates.try_emplace(tells_apart ? with_numbers : likeness);
    if (!is_new) return entry->second;
    try {
        known.compiles = false;
        launcher_.kernels().optimised(kernel.code);
        known.compiles = true;
        model::Estimate estimate =
            model::estimate_launch(launcher_, spec(), {gpu_, false, known.estimates.size() <= most_advised}, stop_);
        estimate.timeline = {};
        return entry->second = std::make_shared<model::Estimate>(std::move(estimate));
    } catch (const InputError&) {
        return nullptr;
    }
}

}  // namespace warplens
