#pragma once

#include <stop_token>

#include "program/sources/program_source.h"

namespace warplens {

struct BuiltProgram {
    std::string executable;     ///< Its bytes.
    std::string log;            ///< What nvcc said.
    bool has_sanitizer = true;  ///< False where AddressSanitizer could not start.
    /// Of the host's: their own accesses are left unchecked, for the speed that -O asks for.
    std::vector<std::string> unchecked_functions;
    OptimisedModules optimised;
};

/// Compiles a program with nvcc, against stand_in, or finds it in the cache. It runs none of it.
/// Throws CompileError, InputError and Cancelled.
BuiltProgram build_program(const ProgramSource& source, const std::stop_token& stop);

}  // namespace warplens
