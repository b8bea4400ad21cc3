// Measures text and draws it.
#include <span>

#include "ui/widgets/terms.h"
#include "ui/widgets/transcript.h"
#include "ui/widgets/widgets.h"

namespace warplens::ui {
namespace {

float height_of(const Style& style) {
    return std::max(1.0F, line_height(style.face, px(style.size)));
}

ImVec2 measure_run(std::string_view text, const Style& style, float wrap_width = 0) {
    return font_of(style.face)
        ->CalcTextSizeA(height_of(style), FLT_MAX, wrap_width, text.data(), text.data() + text.size());
}

void draw_run(ImVec2 corner, std::string_view text, const Style& style, float wrap_width = 0) {
    draw_list().AddText(font_of(style.face), height_of(style), rounded(corner), legible(style.colour), text.data(),
                        text.data() + text.size(), wrap_width);
}

bool has_code(std::string_view text, const Style& style) {
    const auto marks = style.marks_code ? std::ranges::count(text, '`') : 0;
    return marks > 0 && marks % 2 == 0;
}

/// Gives `use` each run of words or code, with its place from the text's corner. Returns the size of them all.
ImVec2 for_each_run(std::string_view text, const Style& style, const auto& use) {
    ImVec2 size;
    for (const std::string_view line : split(text, '\n')) {
        float x = 0;
        bool is_code = false;
        for (const std::string_view run : split(line, '`')) {
            const Style own = is_code ? mono(style.size, colour::violet) : style;
            use(ImVec2(x, size.y + (height_of(style) - height_of(own)) * 0.8F), run, own);
            x += measure_run(run, own).x;
            is_code = !is_code;
        }
        size = {std::max(size.x, x), size.y + height_of(style)};
    }
    return size;
}

ImVec2 measure(std::string_view text, const Style& style, float wrap_width) {
    return has_code(text, style) ? for_each_run(text, style, [](auto&&...) {}) : measure_run(text, style, wrap_width);
}

/// ImGui would also break a line after any comma or full stop, as in 1,024 and threadIdx.x. Code is not broken.
std::string broken_at_spaces(std::string text, const Style& style, float width) {
    const bool keeps_code = has_code(text, style);
    const auto next_space = [&](size_t from) {
        bool is_code = false;
        for (; from < text.size(); ++from) {
            is_code = is_code != (keeps_code && text[from] == '`');
            if (text[from] == '\n' || (text[from] == ' ' && !is_code)) break;
        }
        return from;
    };
    size_t line_start = 0;
    for (size_t space = next_space(0); space < text.size();) {
        const size_t next = next_space(space + 1);
        if (measure(std::string_view(text).substr(line_start, next - line_start), style, 0).x > width - 1)
            text[space] = '\n';
        if (text[space] == '\n') line_start = space + 1;
        space = next;
    }
    return text;
}

ImVec2 size_of_words(const std::string& text, const Style& style, float wrap_width = 0) {
    if (text.empty()) return {0, height_of(style)};
    return wrap_width > 0 ? measure(broken_at_spaces(text, style, wrap_width), style, wrap_width)
                          : measure(text, style, 0);
}

/// Underlines the term that the pointer is on, if any, and says what it means. A control has a hint of its own.
void explain_term(const Rect& place, std::string_view lines, const Style& style) {
    if (style.face == Face::mono || !place.has_pointer() || !ImGui::IsWindowHovered() || ImGui::IsAnyItemHovered() ||
        ImGui::IsAnyItemActive())
        return;
    for_each_run(lines, style, [&](ImVec2 offset, std::string_view run, const Style& own) {
        if (own.face == Face::mono) return;
        for (const TermUse& use : terms_in(run)) {
            const Rect word = Rect::at(place.min + offset + ImVec2(measure_run(run.substr(0, use.start), own).x, 0),
                                       measure_run(run.substr(use.start, use.length), own));
            if (!word.has_pointer()) continue;
            line({word.min.x, word.max.y - px(2)}, word.max - px(0, 2), colour::accent, 1);
            return tooltip(use.meaning);
        }
    });
}

void put(const Rect& place, std::string text, const Style& style, float wrap_width) {
    if (text.empty()) return;
    const std::string lines = wrap_width > 0 ? broken_at_spaces(text, style, wrap_width) : text;
    if (has_code(text, style)) {
        for_each_run(lines, style, [&](ImVec2 offset, std::string_view run, const Style& own) {
            draw_run(place.min + offset, run, own);
        });
        std::erase(text, '`');
    } else {
        draw_run(place.min, lines, style, wrap_width);
    }
    transcript::add_text(place, text, style);
    explain_term(place, lines, style);
}

}  // namespace

ImVec2 text_size(const Message& text, const Style& style, float wrap_width) {
    return size_of_words(text.str(), style, wrap_width);
}

Rect text(ImVec2 anchor, const Message& text, const Style& style, Align align) {
    const std::string words = text;
    const ImVec2 size = size_of_words(words, style);
    const Rect place = Rect::at(anchor - ImVec2(size.x * static_cast<float>(align) / 2, size.y / 2), size);
    put(place, words, style, 0);
    return place;
}

void upward_text(ImVec2 anchor, const Message& words, const Style& style) {
    const std::string letters = words;
    const ImVec2 size = size_of_words(letters, style);
    const ImVec2 start = rounded(anchor + ImVec2(-size.y, size.x) / 2);
    // It is written level, where nothing clips it, and its vertices are then turned.
    ImDrawList& list = draw_list();
    const int first = list.VtxBuffer.Size;
    const ImVec2 level = rounded(list.GetClipRectMin());
    list.AddText(font_of(style.face), height_of(style), level, legible(style.colour), letters.c_str());
    for (ImDrawVert& vertex : std::span(list.VtxBuffer.begin() + first, list.VtxBuffer.end()))
        vertex.pos = start + ImVec2(vertex.pos.y - level.y, level.x - vertex.pos.x);
    transcript::add_text(Rect::at(start - ImVec2(0, size.x), {size.y, size.x}), letters, style);
}

Rect fitted_text(ImVec2 anchor, const Message& words, const Style& style, float width, Align align) {
    const Message worded = words.str();  // Once, and not for each measuring.
    return text(anchor, worded, fitted(style, worded, width), align);
}

void text_in(const Rect& rect, const Message& words, const Style& style) {
    fitted_text(rect.left(), words, style, rect.width());
}

void take_left(Rect& row, const Message& words, const Style& style, float gap) {
    row.cut_left(text(row.left(), words, style).width() + px(gap));
}

void take_right(Rect& row, const Message& words, const Style& style, float gap) {
    row.cut_right(text(row.right(), words, style, Align::right).width() + px(gap));
}

float paragraph(ImVec2 corner, float width, const Message& text, const Style& style) {
    const std::string words = text;
    const ImVec2 size = size_of_words(words, style, std::max(width, 1.0F));
    put(Rect::at(corner, size), words, style, std::max(width, 1.0F));
    return size.y;
}

void sentence(const Rect& rect, const Message& words, Style style) {
    if (text_size(words, {style.size * 0.8F}).x <= rect.width()) {
        text_in(rect, words, style);
        return;
    }
    while (style.size > 11 && text_size(words, style, rect.width()).y > rect.height()) style.size -= 1;
    const Clip clip(rect);
    paragraph(rect.min, rect.width(), words, style);
}

Style fitted(Style style, const Message& text, float width) {
    constexpr float smallest = 6;
    const std::string words = text;
    while (style.size > smallest && size_of_words(words, style).x > width) style.size -= 0.5F;
    return style;
}

}  // namespace warplens::ui
