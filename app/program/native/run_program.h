#pragma once

#include "core/limits.h"
#include "program/compile/build.h"
#include "program/runtime/runtime.h"

namespace warplens {

struct ProgramOptions {
    std::vector<std::string> arguments;
    std::filesystem::path folder;  ///< To run in; empty for ours.
    std::filesystem::path input;   ///< Empty for our own standard input.
    /// Gets what the program prints, as it comes. It may throw ProgramStopped.
    std::function<void(std::string_view text, bool is_error)> output;
    u32 seconds = limits::program_seconds;
    RuntimeOptions runtime;
};

/// Runs a compiled program, with the user's rights, against the model of CUDA's runtime. A program that is cancelled,
/// or that passes a limit, gives its trace so far. Throws InputError for what warplens cannot run, and SystemError if
/// the program cannot start.
ProgramTrace run_program(Launcher& launcher, const ProgramSource& source, const BuiltProgram& built,
                         ProgramOptions options);

}  // namespace warplens
