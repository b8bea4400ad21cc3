#include "base/text.h"

#include <fmt/format.h>

#include <cctype>

namespace warplens {

std::string grouped(u64 number) {
    std::string text = std::to_string(number);
    for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
    return text;
}

Message singular_or_plural(u64 number, std::string one, std::string many) {
    return Message::from([number, one = std::move(one), many = std::move(many)] {
        const std::string plural = translated(many);
        return number == 1 && plural == many ? one : plural;
    });
}

Message counted(u64 number, std::string_view noun) {
    const std::string one = fmt::format("{{}} {}", noun);
    const std::string many = one + (noun.ends_with('s') || noun.ends_with("ch") ? "es" : "s");
    return filled_in(singular_or_plural(number, one, many), {Message(grouped(number))});
}

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
    std::string text;
    for (size_t index = 0; index < items.size(); ++index) {
        if (index > 0) text += separator;
        text += items[index];
    }
    return text;
}

Message listed(const std::vector<std::string>& items) {
    if (items.size() < 2) return joined(items, "");
    return tr("{} and {}", joined({items.begin(), items.end() - 1}, ", "), items.back());
}

std::string abridged(const std::string& text, size_t longest) {
    if (text.size() <= longest) return text;
    while (longest > 0 && (static_cast<u8>(text[longest]) & 0xC0U) == 0x80) --longest;  // Not inside a letter.
    return text.substr(0, longest) + "…";
}

std::string printable(std::string_view text) {
    std::string shown;
    int continuing = 0;  // The bytes that the current letter still takes.
    for (size_t at = 0; at < text.size(); ++at) {
        const int ones = std::countl_one(static_cast<u8>(text[at]));
        const bool is_stray = ones == 1 && continuing == 0;
        continuing = ones == 1 ? std::max(continuing - 1, 0) : std::max(ones - 1, 0);
        // UTF-8 spells the controls from U+0080 to U+009F with a C2 first.
        const bool is_pair =
            text[at] == '\xC2' && at + 1 < text.size() && (static_cast<u8>(text[at + 1]) & 0xE0U) == 0x80;
        const auto code = static_cast<u8>(text[is_pair ? ++at : at]);
        if (is_pair) continuing = 0;
        const bool is_control = is_pair || is_stray || code == 0x7F || (code < ' ' && code != '\n' && code != '\t');
        shown += is_control ? fmt::format("\\u{:04x}", code) : std::string(1, text[at]);
    }
    return shown;
}

std::string lower_case(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

Message capitalised(Message text) {
    return Message::from([text = std::move(text)] {
        std::string words = text;
        // A file's name or a path keeps its case. A full stop at the word's end does not make it one.
        const std::string first = words.substr(0, words.find(' '));
        if (!first.empty() && first.find_first_of("./") >= first.size() - 1)
            words[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(words[0])));
        return words;
    });
}

std::string digest(std::string_view text) {
    u64 hash = 0xCBF29CE484222325;  // FNV-1a
    for (const char letter : text) hash = (hash ^ static_cast<u8>(letter)) * 0x100000001B3;
    return fmt::format("{:016x}", hash);
}

std::string format_seconds(double seconds) {
    const auto three_digits = [](double value, std::string_view unit) {
        const int decimals = (value < 100 ? 1 : 0) + (value < 10 ? 1 : 0);
        return fmt::format("{:.{}f} {}", value, decimals, unit);
    };
    if (seconds < 1e-6) return three_digits(seconds * 1e9, "ns");
    if (seconds < 1e-3) return three_digits(seconds * 1e6, "µs");
    return seconds < 1 ? three_digits(seconds * 1e3, "ms") : three_digits(seconds, "s");
}

Message format_bytes(u64 bytes) {
    if (bytes < (1U << 20)) return counted(bytes, "byte");
    const double mebibytes = static_cast<double>(bytes) / (1U << 20);
    return mebibytes < 1024 ? fmt::format("{:.4g} MiB", mebibytes) : fmt::format("{:.4g} GiB", mebibytes / 1024);
}

std::string_view trimmed(std::string_view text) {
    const size_t first = text.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

}  // namespace warplens
