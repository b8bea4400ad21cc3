// The parsers that recurse on brackets refuse a depth that would overflow the stack.
#include "compiler/ptx/parser.h"
#include "core/inputs/expression.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

std::string nested(size_t depth, char opener, char closer) {
    return std::string(depth, opener) + "7" + std::string(depth, closer);
}

bool is_too_deep(const std::function<void()>& parse) {
    return refusal_of(parse).ends_with("brackets are nested more than 256 deep");
}

TEST(Nesting, AnExpressionHasALimit) {
    const std::string deepest = nested(256, '(', ')');
    EXPECT_EQ(evaluate(deepest + " * " + deepest, {}), 49);
    for (const size_t depth : {257, 1'000'000})
        EXPECT_TRUE(is_too_deep([&] { evaluate(nested(depth, '(', ')'), {}); })) << depth;
}

TEST(Nesting, PtxHasALimit) {
    const auto as_operand = [](const std::string& text) { return ".entry k() { mov.b32 _, " + text + "; }"; };
    const auto as_initialiser = [](const std::string& text) { return ".global .u32 a[1] = " + text + ";"; };
    EXPECT_NO_THROW(ptx::parse(as_operand(nested(256, '{', '}'))));
    EXPECT_NO_THROW(ptx::parse(as_initialiser(nested(256, '{', '}'))));
    for (const size_t depth : {257, 1'000'000}) {
        for (const std::string& text : {as_operand(nested(depth, '{', '}')), as_operand(nested(depth, '(', ')')),
                                        as_operand(nested(depth, '[', ']')), as_initialiser(nested(depth, '{', '}'))})
            EXPECT_TRUE(is_too_deep([&] { ptx::parse(text); })) << text.substr(0, 30);
    }
}

}  // namespace
}  // namespace warplens::testing
