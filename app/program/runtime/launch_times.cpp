#include "program/runtime/launch_times.h"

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
    constexpr size_t told_apart = 24;
    Known& known = kernels_[&kernel];
    if (known.has_failed) return nullptr;
    Likeness likeness{config.block.x, config.block_threads(), size_class(config.grid.count()),
                      size_class(accessed_bytes), ""};
    std::string& bytes = std::get<std::string>(likeness);
    for (const SharedBytes& argument : arguments) bytes.append(argument->as<char>().data(), argument->size());
    if (!known.estimates.contains(likeness) && known.estimates.size() >= told_apart) bytes.clear();
    model::EstimatePtr& estimate = known.estimates[likeness];
    if (estimate) return estimate;
    try {
        model::Estimate fresh =
            model::estimate_launch(launcher_, spec(), {gpu_, false, known.estimates.size() <= told_apart}, stop_);
        fresh.timeline = {};
        return estimate = std::make_shared<model::Estimate>(std::move(fresh));
    } catch (const InputError&) {
        known.has_failed = true;
        return nullptr;
    }
}

}  // namespace warplens
