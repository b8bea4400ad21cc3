#pragma once

#include "base/basics.h"
#include "base/clock.h"

namespace warplens::benchmarks {

/// Each prints one table. docs/performance.md explains them.
void emulator_benchmark();
void size_benchmark();
void window_benchmark();
void kernel_benchmark();
void algorithm_benchmark();
void program_benchmark();
void estimate_benchmark();
void stop_benchmark();

}  // namespace warplens::benchmarks
