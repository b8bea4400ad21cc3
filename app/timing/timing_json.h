#pragma once

#include <nlohmann/json.hpp>

#include "timing/sweep.h"

/// Times as reports and recordings write them. docs/timing.md has the keys.
namespace warplens {

using Json = nlohmann::ordered_json;

Json as_json(const LaunchConfig& launch);
Json as_json(const GpuTimes& times);
Json as_json(const Timing& timing);
Json as_json(const Sweep& sweep);
/// Null for none.
Json as_json(const model::EstimatePtr& estimate);
Json as_json(const model::Advice& advice);

/// Throws nlohmann::json::exception.
Timing timing_from(const Json& json);

}  // namespace warplens
