#pragma once

#include "timing/measurement.h"

namespace warplens {

/// A kernel's twin in plain C++. `run` does the items from `first` up to `end`, of `count` in all.
struct CpuLoop {
    std::function<void(u8* output, i64 first, i64 end)> run;
    const Region* output = nullptr;
    i64 count = 0;
    u64 bytes = 0;

    void run_part(u8* out, u32 part, u32 parts) const { run(out, count * part / parts, count * (part + 1) / parts); }
};

/// Defined in kernels/cpu/loops.cpp. Its output is null when there is no such loop, or the launch lacks what it needs.
CpuLoop cpu_loop_named(const std::string& name, const BoundLaunch& bound);

/// Times the native loop that a lesson names, on so many cores, with the launch's data.
/// Absent when there is no such loop, or the launch's buffers are smaller than its numbers say.
std::optional<Measurement> time_cpu_loop(const std::string& name, const BoundLaunch& bound, u32 cores,
                                         const std::stop_token& stop);

/// The output of one run of that loop, done in so many parts; empty when it cannot run.
Bytes run_cpu_loop(const std::string& name, const BoundLaunch& bound, u32 parts = 1);

}  // namespace warplens
