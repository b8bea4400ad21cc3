#pragma once

#include <string_view>

#include "compiler/ptx/module.h"

namespace warplens::ptx {

/// Throws InputError for text that is not PTX.
Module parse(std::string_view text);

}  // namespace warplens::ptx
