#pragma once

#include <fmt/format.h>

#include <concepts>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/basics.h"

namespace warplens {

/// A text for the learner that has not been put into words yet. It keeps an English pattern and its values, and is
/// translated each time that it becomes a string. So results that hold messages follow a change of language.
///
///     const Message why = tr("line {} does not seem to end", 7);  // stored in a result
///     fmt::print("{}", why);                                      // in the language of the moment
///
/// English is written where it is used, and is its own key in each other language's catalogue. A test finds every
/// `tr`, `phrase`, `counted` and `tr_count` in the source, so their texts must be literals.
class Message {
public:
    Message() = default;
    /// Text that is the same in every language, such as a name or the user's own words.
    Message(std::string text) : text_(std::move(text)) {}
    Message(std::string_view text) : Message(std::string(text)) {}
    Message(const char* text) : Message(std::string(text)) {}
    /// Whatever `words` returns when it is asked.
    static Message from(std::function<std::string()> words);

    [[nodiscard]] std::string str() const;
    operator std::string() const { return str(); }
    [[nodiscard]] bool empty() const { return str().empty(); }

    friend bool operator==(const Message& a, const Message& b) { return a.str() == b.str(); }
    friend Message operator+(const Message& a, const Message& b) { return a.followed_by(b); }
    Message& operator+=(const Message& more) { return *this = followed_by(more); }

private:
    [[nodiscard]] Message followed_by(const Message& more) const;

    friend Message translated(std::string_view english);

    // Most messages are a plain text or a phrase, and a frame draws hundreds, so those do without a function.
    std::string text_;
    bool is_phrase_ = false;
    std::shared_ptr<const std::function<std::string()>> words_;
};

/// What may stand in a pattern's braces.
using MessageValue = std::variant<Message, bool, char, i64, u64, double>;

template <class T>
MessageValue message_value(const T& value) {
    if constexpr (std::same_as<T, bool> || std::same_as<T, char>) {
        return value;
    } else if constexpr (std::floating_point<T>) {
        return static_cast<double>(value);
    } else if constexpr (std::signed_integral<T>) {
        return static_cast<i64>(value);
    } else if constexpr (std::unsigned_integral<T>) {
        return static_cast<u64>(value);
    } else {
        return Message(value);
    }
}

/// A pattern with values in its braces, as fmt::format fills them.
Message filled_in(Message pattern, std::vector<MessageValue> values);

/// The catalogue's entry for some English, or the English itself when there is none.
Message translated(std::string_view english);

/// Marks a text that is passed to `translated` later.
constexpr const char* phrase(const char* english) noexcept {
    return english;
}

/// Translates, then formats. A translation may reorder the values with {0}, {1}, and leave some out.
template <class... Values>
Message tr(fmt::format_string<const Values&...> english, const Values&... values) {
    const fmt::string_view key = english.get();
    Message pattern = translated({key.data(), key.size()});
    return sizeof...(values) == 0 ? pattern : filled_in(std::move(pattern), {message_value(values)...});
}

/// One language's texts, by their English.
using Catalogue = std::map<std::string, std::string, std::less<>>;

/// Null for English. The catalogue must outlive all threads.
void use_catalogue(const Catalogue* catalogue);

}  // namespace warplens

template <>
struct fmt::formatter<warplens::Message> : fmt::formatter<fmt::string_view> {
    auto format(const warplens::Message& message, fmt::format_context& context) const {
        return fmt::formatter<fmt::string_view>::format(message.str(), context);
    }
};
