#pragma once

#include "backends/launcher.h"
#include "program/runtime/program_trace.h"
#include "program/sources/program_source.h"

namespace warplens {

/// Throws InputError unless that function or kernel fits one of the program's kernels.
void require_reference(const ProgramSource& source, const std::string& name);

/// Compares with it the first launch of each line whose kernel it fits. The trace must have kept its launches, and gets
/// the comparisons and their findings.
void compare_launches(Launcher& launcher, const ProgramSource& source, const std::string& name, ProgramTrace& trace,
                      const std::stop_token& stop);

}  // namespace warplens
