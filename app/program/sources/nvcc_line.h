#pragma once

#include "program/sources/program_source.h"

namespace warplens {

/// Takes nvcc's own options out of a command line, and leaves all other words. Throws InputError for one that warplens
/// can neither honour nor do without.
std::vector<std::string> take_nvcc_options(std::vector<std::string>& words);

/// Honours those that it gave.
void apply_nvcc_options(const std::vector<std::string>& options, ProgramSource& source);

}  // namespace warplens
