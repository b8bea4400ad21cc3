#pragma once

#include <algorithm>
#include "base/errors.h"

namespace warplens {

/// 15360 as "15,360".
std::string grouped(u64 number);

/// "1 thread", "1,024 threads". In a catalogue its key is "{} threads".
Message counted(u64 number, std::string_view noun);

/// `one` for a count of 1 in English, and otherwise the translation of `many`. Catalogues hold the plural only.
Message singular_or_plural(u64 number, std::string one, std::string many);

/// The sentence that agrees with a count, which becomes its first value.
template <class... Values>
Message tr_count(u64 number, const char* one, const char* many, const Values&... values) {
    return filled_in(singular_or_plural(number, one, many), {Message(grouped(number)), message_value(values)...});
}

/// "a, b and c".
Message listed(const std::vector<std::string>& items);

std::string joined(const std::vector<std::string>& items, std::string_view separator);
/// A long text's start, and an ellipsis.
std::string abridged(const std::string& text, size_t longest = 48);
/// With each control character, other than a tab or a line end, written out as in JSON: \u001b. A terminal obeys those.
std::string printable(std::string_view text);
std::string lower_case(std::string text);
Message capitalised(Message text);
/// Sixteen hexadecimal digits that stand for a text, the same in every release.
std::string digest(std::string_view text);

std::string format_seconds(double seconds);
Message format_bytes(u64 bytes);

std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

inline bool among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

}  // namespace warplens
