#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/basics.h"

namespace warplens::benchmarks {

struct Usage {
    bool succeeded = false;
    double seconds = 0;
    double processor_seconds = 0;
    u64 peak_bytes = 0;
};

/// Runs a program in `folder`, with its output dropped.
Usage run_program(const std::vector<std::string>& command, const std::string& folder = ".");

/// How far `work` raises this process's resident memory above what it is now.
u64 peak_bytes_of(const std::function<void()>& work);

/// The processor time that all threads of this process have used.
double processor_seconds();

}  // namespace warplens::benchmarks
