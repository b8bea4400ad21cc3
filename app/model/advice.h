#pragma once

#include "model/launch_model.h"

namespace warplens::model {

/// Simulates the sample again without each kind of waste that it shows, and keeps what gains enough.
std::vector<Advice> advice_on_code(const LaunchModel& model, const Estimate& estimate);

}  // namespace warplens::model
