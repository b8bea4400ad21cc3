#pragma once

#include <chrono>

#include "base/basics.h"

namespace warplens::benchmarks {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Each prints one table. docs/performance.md explains them.
void emulator_benchmark();
void size_benchmark();
void window_benchmark();
void kernel_benchmark();
void algorithm_benchmark();
void program_benchmark();

}  // namespace warplens::benchmarks
