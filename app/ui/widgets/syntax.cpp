#include "ui/widgets/syntax.h"

#include <set>

#include "compiler/source/tokens.h"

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

std::vector<std::vector<Span>> highlight(std::string_view source) {
    std::vector<std::vector<Span>> lines;
    for (const Token& token : tokenize(source)) {
        lines.resize(token.line);
        std::vector<Span>& spans = lines.back();
        const ImU32 ink = colour_of(token);
        if (spans.empty() || (token.kind != TokenKind::space && spans.back().colour != ink)) spans.push_back({"", ink});
        for (const char letter : token.text) {
            if (letter == '\t') spans.back().text += "    ";
            if (letter != '\t' && letter != '\r' && letter != '\n') spans.back().text += letter;
        }
    }
    return lines;
}

}  // namespace warplens::ui
