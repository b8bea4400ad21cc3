#pragma once

#include <string>

#include "base/message.h"

/// Web pages that are one file, with no script and nothing from the network.
namespace warplens::html {

/// Markup. Text becomes that only by being escaped, so a user's words can never be taken for tags.
class Markup {
public:
    Markup() = default;
    Markup(const Message& text);
    Markup(const std::string& text) : Markup(Message(text)) {}

    Markup& operator+=(const Markup& more) {
        code_ += more.code_;
        return *this;
    }
    friend Markup operator+(Markup left, const Markup& right) {
        left += right;
        return left;
    }
    [[nodiscard]] bool empty() const { return code_.empty(); }
    [[nodiscard]] const std::string& code() const { return code_; }

    /// `tag` is ours, and may go on with attributes: `p class="note"`.
    friend Markup element(std::string_view tag, const Markup& contents);
    /// `width` is in CSS's pixels.
    friend Markup picture(std::string_view png, const Message& description, int width);

private:
    std::string code_;
};

Markup element(std::string_view tag, const Markup& contents);
Markup picture(std::string_view png, const Message& description, int width);

/// With assets/pages/page.css, which takes its colours from `variables`.
std::string page(const Message& title, const std::string& variables, const Markup& body);

/// Whether `page` has made it, and nobody has edited it since.
bool is_unedited_page(std::string_view text);

}  // namespace warplens::html
