#pragma once

#include "program/compile/toolchain.h"
#include "program/sources/program_source.h"

namespace warplens {

/// The linker's flags that every program gets.
std::string_view common_link_flags();

/// Links object files into `program`, with the stand-ins for the libraries that they call. `words` are the files and
/// further flags. Throws InputError.
void link_program(const BuildFolder& folder, const ProgramSource& source, const std::vector<std::string>& words);

}  // namespace warplens
