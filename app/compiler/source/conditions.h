#pragma once

#include "compiler/source/tokens.h"

namespace warplens {

/// A comparison in the source, or several joined by &&, || and !.
struct SourceCondition {
    enum class Kind : u8 { comparison, all, any, negation, unknown };

    Kind kind = Kind::unknown;
    std::string_view text;  ///< In the source.
    std::string_view sign;  ///< Of a comparison. A number that stands alone as a condition has "!=".
    std::vector<SourceCondition> parts;
};

/// Lines that end with a statement or a brace. The compiler may charge a comparison to any of them.
struct SourceStatement {
    int first_line = 0;
    int last_line = 0;
    std::vector<SourceCondition> comparisons;  ///< In the order in which they are made.
    std::vector<SourceCondition> joined;
};

/// Those that have a condition. They point into `source`.
std::vector<SourceStatement> conditions_in(std::string_view source);

}  // namespace warplens
