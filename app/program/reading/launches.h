#pragma once

#include <array>
#include "program/reading/value.h"

namespace warplens::host {

/// One `kernel<<<...>>>(...)` of a program, with what is known from the text before it.
struct LaunchSite {
    std::string kernel;  ///< With its namespace, and without template arguments.
    std::string template_arguments;
    Value grid;
    Value block;
    Value shared_bytes;
    std::vector<Value> arguments;  ///< Their memory is as it was at the launch, but for what is copied back later.
    std::vector<std::string> argument_texts;  ///< As they are written.
    std::map<std::string, Memory> symbols;    ///< Set by cudaMemcpyToSymbol.
    bool is_repeated = false;                 ///< The program may launch this kernel again.
    bool has_guessed_template = false;
};

struct KernelName {
    std::string name;               ///< With its namespace.
    std::string guessed_arguments;  ///< For a template, arguments that will do when no launch gives any.
    bool is_guess = false;          ///< Not all of those are the program's.
};

struct ProgramFacts {
    std::vector<KernelName> kernels;
    std::vector<LaunchSite> launches;  ///< Each kernel's first, in the order that main reaches them.
    bool has_device_code = false;
    size_t inputs = 0;  ///< How many numbers it reads from its user.
};

/// Stand-ins for the numbers that a program reads from its user, in turn.
using GuessedInputs = std::array<u32, 4>;
/// No block size divides these, and they differ, so that a missing guard or a swapped width shows.
constexpr GuessedInputs awkward_inputs{203, 157, 101, 67};

ProgramFacts read_program(const Code& program, const GuessedInputs& inputs = awkward_inputs);

}  // namespace warplens::host
