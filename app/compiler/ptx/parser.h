#pragma once

#include "compiler/ptx/module.h"
#include "compiler/ptx/scanner.h"

namespace warplens::ptx {

/// Throws InputError for text that is not PTX.
Module parse(std::string_view text);

/// What follows a state space: `.align 4 .b8 name[16] = {...}`, up to the semicolon or comma.
Storage parse_storage(Scanner& scanner, Space space);

/// The braces of a `.section`.
Section parse_section(Scanner& scanner);

}  // namespace warplens::ptx
