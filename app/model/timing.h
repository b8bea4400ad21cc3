#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "model/basics.h"

namespace warplens {

/// Repeated measurements of one thing, in seconds.
struct Measurement {
    double median = 0;
    double low = 0;   ///< The lower quartile.
    double high = 0;  ///< The upper quartile.
    size_t runs = 0;
    u64 bytes = 0;  ///< What one run moves. A kernel's reads of a buffer count up to its size, and so do its writes.

    [[nodiscard]] double gigabytes_per_second() const {
        return median > 0 ? static_cast<double>(bytes) / median / 1e9 : 0;
    }
};

Measurement summarise(std::vector<double> seconds);

/// Calls `run`, which returns its own duration, once to warm up and then 5 to 41 times. Throws Cancelled.
Measurement measure(const std::function<double()>& run, const std::stop_token& stop);

struct GpuTimes {
    Measurement copy_in;
    Measurement kernel;
    Measurement copy_out;
};

struct Timing {
    std::optional<GpuTimes> gpu;
    std::string no_gpu_time;  ///< Why `gpu` is absent.
    std::optional<Measurement> cpu;
};

}  // namespace warplens
