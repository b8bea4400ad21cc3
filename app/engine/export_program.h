#pragma once

#include "model/job.h"

namespace warplens {

/// A standalone CUDA program that makes the job's data, launches its kernel with error checks, and prints the results.
std::string export_program(const Job& job);

}  // namespace warplens
