#pragma once

#include <chrono>
#include "base/text.h"
#include "core/code.h"
#include "core/limits.h"

namespace warplens {

enum class Build : u8 {
    traced,     ///< Unoptimised, with each access on its line and variable names.
    optimised,  ///< As a release build would have it.
    support,    ///< Our own device code: optimised, and keeps functions that no kernel calls.
};

struct Diagnostic {
    int line = 0;  ///< 0 when it is about another file.
    bool is_error = false;
    Message message;
};

struct CompileError : InputError {
    CompileError(const Message& cause, std::vector<Diagnostic> found)
        : InputError(cause), diagnostics(std::make_shared<std::vector<Diagnostic>>(std::move(found))) {}
    std::shared_ptr<const std::vector<Diagnostic>> diagnostics;  ///< Shared, since copying an exception must not throw.
};

struct Compiled {
    std::string ptx;
    std::string lowered_name;  ///< The kernel's symbol, if it is a template instance or lies in a namespace.
    std::vector<Diagnostic> warnings;
};

/// Takes device code only, and needs no GPU. Throws CompileError with the compiler's messages.
Compiled compile(const Code& code, Build build,
                 std::chrono::seconds time_limit = std::chrono::seconds(limits::compile_seconds));

/// What ptxas gives a thread of a kernel. Values that do not fit are spilled to local memory.
struct RegisterUse {
    u32 registers = 0;
    u32 local_bytes = 0;   ///< With none, even its arrays are in registers.
    u32 spill_stores = 0;  ///< In words, summed over the code's instructions, as is the next.
    u32 spill_loads = 0;
};

/// For each kernel of the optimised code, by symbol, on a GPU of that compute capability (90 for 9.0). It needs no GPU
/// either.
std::map<std::string, RegisterUse> count_registers(const Code& code, int capability);
/// The same, from what `ptxas -v` has printed.
std::map<std::string, RegisterUse> registers_in_log(std::string_view log);

std::string nvrtc_version();

}  // namespace warplens
