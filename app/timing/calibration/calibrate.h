#pragma once

#include "model/gpu.h"
#include "timing/profiler.h"

namespace warplens {

/// Measures each figure of the model on this machine's GPU. `on_progress` is told what comes next. Throws InputError.
model::Gpu calibrate(Profiler& profiler, const std::function<void(const Message&)>& on_progress);

}  // namespace warplens
