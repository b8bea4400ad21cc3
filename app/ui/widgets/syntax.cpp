#include "ui/widgets/syntax.h"

#include <set>

#include "compiler/source/tokens.h"
#include "ui/widgets/draw.h"

namespace warplens::ui {
namespace {

ImU32 colour_of(const Token& token) {
    static const std::set<std::string_view> keywords{
        "if",     "else",   "for",    "while",     "do",       "return",   "break", "continue",
        "switch", "case",   "struct", "class",     "template", "typename", "using", "namespace",
        "extern", "static", "const",  "constexpr", "volatile", "sizeof"};
    static const std::set<std::string_view> types{"void",   "bool",     "char",   "short",  "int",    "long", "float",
                                                  "double", "unsigned", "signed", "auto",   "size_t", "dim3", "uchar4",
                                                  "int2",   "int4",     "float2", "float3", "float4"};
    static const std::set<std::string_view> built_in{"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"};
    switch (token.kind) {
    case TokenKind::comment: return colour::faint;
    case TokenKind::number:
    case TokenKind::literal: return colour::good;
    case TokenKind::directive: return colour::pink;
    case TokenKind::word:
        if (built_in.contains(token.text)) return colour::amber;
        if (token.text.starts_with("__")) return colour::pink;
        if (keywords.contains(token.text)) return colour::violet;
        return types.contains(token.text) ? colour::accent : colour::text;
    default: return colour::text;
    }
}

}  // namespace

std::vector<std::vector<Span>> highlight(std::string_view source, const std::vector<std::string>& hidden) {
    std::vector<bool> hides(hidden.empty() ? 0 : source.size());
    for (const std::string& piece : hidden) {
        for (size_t at = source.find(piece); at != std::string_view::npos; at = source.find(piece, at + 1))
            std::fill_n(hides.begin() + static_cast<i64>(at), piece.size(), true);
    }
    std::vector<std::vector<Span>> lines;
    for (const Token& token : tokenize(source)) {
        lines.resize(token.line);
        std::vector<Span>& spans = lines.back();
        const ImU32 ink = colour_of(token);
        for (const char& letter : token.text) {
            if (letter == '\r' || letter == '\n') continue;
            const bool is_hidden = !hides.empty() && hides[&letter - source.data()];
            const bool goes_on = !spans.empty() && spans.back().is_hidden == is_hidden &&
                                 (is_hidden || token.kind == TokenKind::space || spans.back().colour == ink);
            if (!goes_on) spans.push_back({"", ink, is_hidden});
            spans.back().text.append(letter == '\t' ? tab_width : 1, letter == '\t' || is_hidden ? ' ' : letter);
        }
    }
    return lines;
}

ImVec2 draw_span(ImVec2 left, const Span& span, float size, ImU32 ink) {
    const Rect place = text(left, span.text, mono(size, ink));
    if (span.is_hidden) {
        fill(place.inset(0, px(1)), dimmed(colour::accent, 0.3F), 4);
        text(place.centre(), "?", mono(size), Align::centre);
    }
    return place.right();
}

}  // namespace warplens::ui
