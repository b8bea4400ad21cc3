#include "compiler/ptx/scanner.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "core/limits.h"

namespace warplens::ptx {
namespace {

bool in_word(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || c == '%' || c == '.';
}

}  // namespace

void Scanner::advance() {
    const auto skip = [&](size_t length) {
        const std::string_view skipped = rest_.substr(0, length);
        line_ += static_cast<int>(std::ranges::count(skipped, '\n'));
        rest_.remove_prefix(skipped.size());
    };
    while (true) {
        skip(rest_.find_first_not_of(" \t\r\n"));
        if (rest_.starts_with("//")) {
            skip(rest_.find('\n'));
        } else if (rest_.starts_with("/*")) {
            skip(std::min(rest_.find("*/"), rest_.size()) + 2);
        } else {
            break;
        }
    }
    size_t length = 1;
    if (rest_.starts_with('"')) {
        while (length < rest_.size() && rest_[length] != '"') length += rest_[length] == '\\' ? 2 : 1;
        ++length;
    } else if (!rest_.empty() && in_word(rest_[0])) {
        while (length < rest_.size() && in_word(rest_[length])) ++length;
    }
    token_ = rest_.substr(0, length);
    rest_.remove_prefix(token_.size());
}

std::string_view Scanner::take() {
    if (at_end()) fail(tr("it ends too soon"));
    const std::string_view token = token_;
    advance();
    return token;
}

bool Scanner::accept(std::string_view token) {
    if (token_ != token) return false;
    advance();
    return true;
}

void Scanner::expect(std::string_view token) {
    if (!accept(token)) fail(tr("expected '{}' before '{}'", token, token_));
}

u64 Scanner::take_number() {
    const bool negative = accept("-");
    std::string_view digits = take();
    if (digits.ends_with('U')) digits.remove_suffix(1);
    int base = 10;
    if (digits.size() > 2 && digits[0] == '0' && std::isalpha(static_cast<unsigned char>(digits[1])) != 0) {
        base = digits[1] == 'b' ? 2 : 16;
        digits.remove_prefix(2);
    }
    u64 value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
    if (error != std::errc{} || end != digits.end()) fail(tr("'{}' is not a number", digits));
    return negative ? 0 - value : value;
}

i64 Scanner::take_offset() {
    return accept("+") || peek() == "-" ? static_cast<i64>(take_number()) : 0;
}

void Scanner::skip_line() {
    rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    advance();
}

void Scanner::skip_past(std::string_view token) {
    while (take() != token) {
    }
}

void Scanner::check_depth(u32 depth) const {
    if (depth > limits::bracket_depth) fail(tr("brackets are nested more than {} deep", limits::bracket_depth));
}

void Scanner::fail(const Message& problem) const {
    throw InputError(tr("cannot read line {} of the kernel's PTX: {}", line_, problem));
}

}  // namespace warplens::ptx
