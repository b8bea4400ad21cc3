#pragma once

#include "backends/launcher.h"
#include "program/runtime/program_trace.h"

namespace warplens::testing {

/// Serves a program whose requests are made of `noise`, as one would be that has written over its own memory.
/// Throws InputError for what warplens refuses.
ProgramTrace serve_noise(std::string_view noise, Launcher& launcher);

}  // namespace warplens::testing
