#pragma once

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
};

ProgramFacts read_program(const Code& program);

}  // namespace warplens::host
