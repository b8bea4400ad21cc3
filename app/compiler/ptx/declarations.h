#pragma once

#include "compiler/ptx/module.h"
#include "compiler/ptx/scanner.h"

namespace warplens::ptx {

std::optional<Space> space_named(std::string_view directive);

/// What follows a state space: `.align 4 .b8 name[16] = {...}`, up to the semicolon or comma.
Storage parse_storage(Scanner& scanner, Space space);

/// The braces of a `.section`.
Section parse_section(Scanner& scanner);

}  // namespace warplens::ptx
