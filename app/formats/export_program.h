#pragma once

#include "core/bound_launch.h"

namespace warplens {

/// A standalone CUDA program that makes the launch's data, launches its kernel with error checks, and prints the
/// results.
std::string export_program(const BoundLaunch& bound);

}  // namespace warplens
