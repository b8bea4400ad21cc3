#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/basics.h"
#include "model/language.h"

namespace warplens {

/// 15360 as "15,360".
std::string grouped(u64 number);

/// "1 thread", "1,024 threads".
std::string counted(u64 number, std::string_view noun);

/// "3 threads are", "1 thread is": the count with the verb that agrees with it.
std::string counted(u64 number, std::string_view noun, std::string_view one_does, std::string_view many_do);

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
