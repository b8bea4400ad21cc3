#pragma once

#include <functional>
#include "program/sources/program_source.h"

namespace warplens {

/// Whether it names the GPU or the host compiler, and so takes a value. warplens needs its own PTX, and links with the
/// compiler that it chose.
bool is_replaced_option(const std::string& name);

/// Takes nvcc's own options out of a command line, and leaves all other words. Throws InputError for one that warplens
/// can neither honour nor do without.
/// The word after an option of warplens's own that takes a value is left alone.
std::vector<std::string> take_nvcc_options(std::vector<std::string>& words,
                                           const std::function<bool(const std::string&)>& takes_own_value);

/// Honours those that it gave.
void apply_nvcc_options(const std::vector<std::string>& options, ProgramSource& source);

}  // namespace warplens
