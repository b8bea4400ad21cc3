#pragma once

#include <string>

#include "base/basics.h"

namespace warplens {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// In lines of 120 characters.
inline std::string to_base64(std::string_view bytes) {
    constexpr size_t bytes_a_line = 90;
    std::string text;
    for (size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view group = bytes.substr(at, 3);
        u32 bits = 0;
        for (size_t index = 0; index < 3; ++index)
            bits = bits << 8 | (index < group.size() ? static_cast<u8>(group[index]) : 0U);
        for (size_t index = 0; index < 4; ++index)
            text += index <= group.size() ? base64_digits[(bits >> (18 - 6 * index)) & 63U] : '=';
        if ((at + 3) % bytes_a_line == 0) text += '\n';
    }
    return text;
}

/// Passes over anything that is not a digit of the code.
inline std::string from_base64(std::string_view text) {
    std::string bytes;
    u32 bits = 0;
    u32 held = 0;
    for (const char letter : text) {
        const size_t digit = base64_digits.find(letter);
        if (digit == std::string_view::npos) continue;
        bits = bits << 6 | static_cast<u32>(digit);
        held += 6;
        if (held < 8) continue;
        held -= 8;
        bytes += static_cast<char>(bits >> held);
    }
    return bytes;
}

}  // namespace warplens
