#include "formats/page.h"

#include "base/files.h"
#include "base/text.h"
#include "formats/base64.h"
#include "platform/paths.h"

namespace warplens::html {
namespace {

std::string seal_of(std::string_view text) {
    return fmt::format("<!-- warplens {} -->\n", digest(text));
}

}  // namespace

Markup::Markup(const Message& text) {
    for (const char letter : printable(text.str())) {
        switch (letter) {
        case '&': code_ += "&amp;"; break;
        case '<': code_ += "&lt;"; break;
        case '>': code_ += "&gt;"; break;
        case '"': code_ += "&quot;"; break;
        default: code_ += letter;
        }
    }
}

Markup element(std::string_view tag, const Markup& contents) {
    Markup whole;
    whole.code_ = fmt::format("<{}>{}</{}>", tag, contents.code_, tag.substr(0, tag.find(' ')));
    return whole;
}

Markup picture(std::string_view png, const Message& description, int width) {
    std::string digits = to_base64(png);
    std::erase(digits, '\n');
    Markup image;
    image.code_ = fmt::format(R"(<img alt="{}" width="{}" src="data:image/png;base64,{}">)", Markup(description).code_,
                              width, digits);
    return image;
}

// All that a notebook needs lies inside <main>. The classes there keep its formulas' typesetter from a user's $ signs.
std::string page(const Message& title, const std::string& variables, const Markup& body) {
    const Markup language = tr("en");  // Each catalogue has its own code here.
    const std::string text = fmt::format(R"html(<!doctype html>
<html lang="{0}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{1}</title>
<body style="{2} margin: 0; background: var(--window)">
<main class="warplens tex2jax_ignore mathjax_ignore" lang="{0}" style="{2}">
<style>
{3}</style>
{4}
</main>
)html",
                                         language.code(), Markup(title).code(), variables,
                                         read_file(platform::data_path("assets/pages/page.css")), body.code());
    return text + seal_of(text);
}

bool is_unedited_page(std::string_view text) {
    const size_t seal = seal_of("").size();
    return text.size() > seal && text.ends_with(seal_of(text.substr(0, text.size() - seal)));
}

}  // namespace warplens::html
