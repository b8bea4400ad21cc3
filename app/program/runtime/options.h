#pragma once

#include "launch/launch_spec.h"
#include "model/gpu.h"

namespace warplens {

struct RuntimeOptions {
    /// Gives the times, and with no GPU the device's properties.
    model::GpuPtr gpu = model::find_gpu("");
    /// Estimating a kernel compiles it again. Without this, that waits until the program first uses a timer or an
    /// event.
    bool shows_times = false;
    std::optional<u64> max_steps;
    Schedule schedule;
    bool only_emulates = false;
    bool checks_all = false;  ///< However long that takes.

    bool keeps_launches = false;      ///< With their data, to be opened later.
    std::optional<u64> memory_bytes;  ///< In place of the device's.
    std::stop_token stop;
};

}  // namespace warplens
