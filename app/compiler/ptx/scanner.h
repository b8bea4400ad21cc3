#pragma once

#include "base/errors.h"

namespace warplens::ptx {

/// Reads PTX a token at a time. A word keeps its dots, so `ld.global.u32` and `%tid.x` are single tokens.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) { advance(); }

    [[nodiscard]] std::string_view peek() const { return token_; }
    [[nodiscard]] bool at_end() const { return token_.empty(); }
    [[nodiscard]] bool at_number() const {
        return token_ == "-" || (!at_end() && token_[0] >= '0' && token_[0] <= '9');
    }

    std::string_view take();
    bool accept(std::string_view token);
    void expect(std::string_view token);
    /// A signed integer, or the bit pattern of a 0f or 0d literal.
    u64 take_number();
    /// The "+8" or "+-4" after a name; 0 when there is none.
    i64 take_offset();
    void skip_line();
    void skip_past(std::string_view token);

    /// Fails if that many open brackets are too many.
    void check_depth(u32 depth) const;
    [[noreturn]] void fail(const Message& problem) const;

private:
    void advance();

    std::string_view rest_;
    std::string_view token_;
    int line_ = 1;
};

}  // namespace warplens::ptx
