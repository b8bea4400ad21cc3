#pragma once

#include "program/sources/program_source.h"

/// Reads what nvcc, g++ and the linker say.
namespace warplens {

/// Each throws a CompileError, or an InputError that names what warplens lacks.
[[noreturn]] void throw_compile_error(const ProgramSource& source, size_t file, const std::string& log);
[[noreturn]] void throw_link_error(const ProgramSource& source, const std::string& log);
/// Returns if the build failed for another reason, such as an nvcc that is older than the GPU.
void throw_if_ptxas_refuses(const ProgramSource& source, const std::string& log);

/// The functions of CUDA and its libraries that the linker has not found.
std::set<std::string> missing_cuda_functions(const std::string& log);

/// The refusal of a function or a header of those. `where` is "file.cu:12".
InputError refusal_of_feature(const std::string& where, const std::string& name);

/// Adds the warnings that point to real mistakes to the findings, and names the array that has overflowed the stack.
void add_compiler_warnings(const std::string& log, OwnFiles& files, ProgramTrace& trace);

}  // namespace warplens
