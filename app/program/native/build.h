#pragma once

#include <stop_token>

#include "program/native/program_source.h"

namespace warplens {

struct BuiltProgram {
    std::filesystem::path executable;
    std::string log;  ///< What nvcc said.
};

/// There is no nvcc to compile a program with.
struct NoCompiler : InputError {
    using InputError::InputError;
};

/// Compiles a program with nvcc, against kernels/stand_in, or finds it in the cache. It runs none of it.
/// Throws CompileError, NoCompiler, InputError and Cancelled.
BuiltProgram build_program(const ProgramSource& source, const std::stop_token& stop);

}  // namespace warplens
