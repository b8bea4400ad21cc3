#include "cli/pages/page_parts.h"

#include "formats/pictures/image_file.h"
#include "ui/widgets/syntax.h"

namespace warplens::cli {
namespace {

using html::Markup;

std::string css_colour(ImU32 colour) {
    return fmt::format("#{:02x}{:02x}{:02x}", colour & 0xFF, colour >> 8 & 0xFF, colour >> 16 & 0xFF);
}

Markup coloured(const std::vector<ui::Span>& spans) {
    Markup line;
    for (const ui::Span& span : spans) {
        line += span.colour == ui::colour::text
                    ? Markup(span.text)
                    : element(fmt::format(R"(span style="color:{}")", css_colour(ui::legible(span.colour))),
                              Markup(span.text));
    }
    return line + std::string("\n");
}

}  // namespace

Markup listing(const std::string& source, const Remarks& remarks, std::optional<int> only_line) {
    Markup lines;
    int number = 0;
    for (const std::vector<ui::Span>& spans : ui::highlight(source)) {
        ++number;
        if (only_line && number != *only_line) continue;
        const auto [first, end] = remarks.equal_range(number);
        const std::string mark = first == end ? "" : fmt::format(R"( class="{}")", first->second.kind);
        lines += element(fmt::format(R"(span data-line="{}"{})", number, mark), coloured(spans));
        for (auto remark = first; remark != end; ++remark)
            lines += html::element(fmt::format(R"(span class="remark {}")", remark->second.kind), remark->second.text);
    }
    return lines.empty() ? lines : element("pre", lines);
}

Markup figure(const Image& image, const Message& description, bool is_wide) {
    // At this density a picture of the usual size just fills the page.
    const auto width = static_cast<int>(image.width * 1132 / page_picture_size.x);
    return element(is_wide ? R"(figure class="wide")" : "figure",
                   html::picture(encode_png(image, PngFor::page), description, width));
}

Markup note(const Message& text) {
    return text.empty() ? Markup() : html::element(R"(p class="note")", text);
}

std::string themed_page(const Message& title, const Markup& body) {
    using namespace ui::colour;
    std::string variables;
    for (const auto& [name, colour] : {std::pair{"window", window},
                                       {"panel", panel},
                                       {"line", line},
                                       {"text", text},
                                       {"muted", muted},
                                       {"accent", ui::legible(accent)},
                                       {"amber", amber},
                                       {"fault", fault}})
        variables += fmt::format("--{}:{};", name, css_colour(colour));
    return html::page(title, variables, html::element("h1", title) + body);
}

}  // namespace warplens::cli
