#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/basics.h"
#include "model/language.h"

namespace warplens {

/// 15360 as "15,360".
std::string grouped(u64 number);

/// "1 thread", "1,024 threads". In a catalogue its key is "{} threads".
std::string counted(u64 number, std::string_view noun);

/// The sentence that agrees with a count, which becomes its first value. Catalogues hold the plural one only.
template <class... Values>
std::string tr_count(u64 number, std::string_view one, std::string_view many, const Values&... values) {
    const std::string_view foreign = translated(many);
    const std::string count = grouped(number);
    return fmt::vformat(number == 1 && foreign == many ? one : foreign, fmt::make_format_args(count, values...));
}

/// "a, b and c".
std::string listed(const std::vector<std::string>& items);

std::string joined(const std::vector<std::string>& items, std::string_view separator);
/// A long text's start, and an ellipsis.
std::string abridged(const std::string& text, size_t longest = 48);
std::string lower_case(std::string text);
std::string capitalised(std::string text);
/// Sixteen hexadecimal digits that stand for a text, the same in every release.
std::string digest(std::string_view text);

std::string format_seconds(double seconds);
std::string format_bytes(u64 bytes);

std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace warplens
