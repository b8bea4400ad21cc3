#pragma once

#include "core/arguments.h"
#include "core/launch_config.h"
#include "formats/page.h"

/// What a program's page and a lesson's have in common. They take their colours from the window's theme.
namespace warplens::cli {

/// Of a picture that fills the page's width, in pixels.
constexpr Dim3 page_picture_size{1920, 1080};

/// Said of one line of a listing.
struct Remark {
    std::string kind;  ///< "error", "warning" or "advice".
    Message text;
};
using Remarks = std::multimap<int, Remark>;

/// Source in colour, with numbered lines. Either all of it, or one line.
html::Markup listing(const std::string& source, const Remarks& remarks = {}, std::optional<int> only_line = {});

/// A wide one keeps the size of its text, and scrolls.
html::Markup figure(const Image& image, const Message& description, bool is_wide = false);

html::Markup note(const Message& text);

std::string themed_page(const Message& title, const html::Markup& body);

}  // namespace warplens::cli
