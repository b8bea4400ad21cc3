#pragma once

#include "base/text.h"

/// CUDA's words, which explain themselves when they are pointed at.
namespace warplens::ui {

struct TermUse {
    size_t start = 0;  ///< In bytes.
    size_t length = 0;
    Message meaning;
};

/// In English or in the language of the moment. Of two that overlap, the more exact term comes first.
std::vector<TermUse> terms_in(std::string_view line);

}  // namespace warplens::ui
