#pragma once

#include "backends/launcher.h"
#include "model/estimate.h"

namespace warplens::model {

/// The GPU that `choice` names, or by default the launcher's own if it has a file. See find_gpu.
inline GpuPtr chosen_gpu(const Launcher& launcher, const std::string& choice) {
    return find_gpu(choice, launcher.has_gpu() ? launcher.device().name : "");
}

struct Question {
    GpuPtr gpu;
    bool is_cold = false;  ///< L2 holds none of the launch's data when it starts.
    bool wants_advice = false;

    bool operator==(const Question&) const = default;
};

/// The way into the model. Throws InputError for a launch that has no time, and Cancelled.
///
///     spec -> optimised PTX -> MachineCode -> Sample -> one SM's simulation -> Estimate
Estimate estimate_launch(Launcher& launcher, const LaunchSpec& spec, const Question& question,
                         const std::stop_token& stop = {});

}  // namespace warplens::model
