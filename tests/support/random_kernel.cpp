#include "support/random_kernel.h"

#include <fmt/format.h>

#include <random>

#include "support/launches.h"

namespace warplens::testing {
namespace {

class Generator {
public:
    explicit Generator(u32 seed) : random_(seed) {}

    LaunchSpec run() {
        const Dim3 block = std::array<Dim3, 7>{{{1}, {7}, {32}, {33}, {5, 9}, {4, 3, 6}, {128}}}.at(pick(7));
        const Dim3 grid = std::array<Dim3, 4>{{{1}, {3}, {2, 2}, {1, 2, 2}}}.at(pick(4));
        const u64 threads = grid.count() * block.count();
        const std::string body = statements(3 + pick(6), 0, true);
        const std::string source = fmt::format(
            "__global__ void k(const unsigned* in, unsigned* out) {{\n__shared__ unsigned tile[128];\nconst unsigned T "
            "= {}, N = {};\n"
            "unsigned t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;\n"
            "unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x, i = block * T + t;\n"
            "unsigned mine = (N - 1 - i + {}) % N, a = in[i], b = i * 2654435761u, c = t, d = {}u, own[4] = {{1, a, 3, "
            "b}};\n"
            "tile[t] = a;\n__syncthreads();\n{}out[3 * N + mine] = a ^ b ^ c ^ d;\n}}",
            block.count(), threads, pick(50), random_(), body);
        return kernel_spec(source, grid, block,
                           {{"in", fmt::format("u32[{}]=iota({},40503001)", threads, pick(1000))},
                            {"out", fmt::format("u32[{}]=zeros", 4 * threads)}});
    }

private:
    u32 pick(u32 count) { return static_cast<u32>(random_() % count); }
    std::string variable() { return {static_cast<char>('a' + pick(4))}; }

    /// Every `@` becomes a smaller expression, and every `$` a variable, from left to right.
    std::string filled(std::string_view form, int depth) {
        std::string text;
        for (const char letter : form)
            text += letter == '@' ? expression(depth) : (letter == '$' ? variable() : std::string{letter});
        return text;
    }

    std::string expression(int depth) {
        constexpr std::array leaves{"$", "$", "$", "t", "i", "block", "0x80000000u", "0xFFFFFFFFu"};
        constexpr std::array forms{"(@ + @)",
                                   "(@ - @)",
                                   "(@ * @)",
                                   "(@ ^ @)",
                                   "(@ & @)",
                                   "(@ | @)",
                                   "(~@)",
                                   "(@ << (@ & 31))",
                                   "(@ >> (@ & 31))",
                                   "unsigned(int(@) >> (@ & 31))",
                                   "(@ / (@ | 1))",
                                   "(@ % (@ | 1))",
                                   "unsigned(int(@) / int(@ % 255 + 1))",
                                   "unsigned(int(@) % int(@ % 255 + 1))",
                                   "(@ < @ ? @ : @)",
                                   "unsigned(int(@) <= int(@))",
                                   "min(@, @)",
                                   "unsigned(max(int(@), int(@)))",
                                   "unsigned(__popc(@))",
                                   "unsigned(__clz(@))",
                                   "__brev(@)",
                                   "__umulhi(@, @)",
                                   "unsigned((signed char)(@))",
                                   "unsigned((unsigned short)(@))",
                                   "unsigned((1ull * @ * @ + @) >> 17)",
                                   "unsigned(1ll * int(@) * int(@) / 77777)",
                                   "unsigned(@ % 3 && @ % 5 || !@)",
                                   "in[@ % N]",
                                   "own[@ & 3]",
                                   "tile[@ % T]"};
        if (depth > 0 && pick(5) > 0) return filled(forms.at(pick(forms.size())), depth - 1);
        return pick(4) == 0 ? std::to_string(pick(100)) + "u" : filled(leaves.at(pick(leaves.size())), 0);
    }

    /// `together` holds while all threads of the block take the same path, so that a barrier may stand here.
    std::string statements(u32 count, int depth, bool together) {
        std::string text;
        for (u32 index = 0; index < count; ++index) text += statement(depth, together) + "\n";
        return text;
    }

    std::string statement(int depth, bool together) {
        const auto inner = [&](bool uniform) { return " {\n" + statements(1 + pick(3), depth + 1, uniform) + "}"; };
        const std::string counter = "k" + std::to_string(depth);
        const auto loop = [&](const std::string& limit) {
            return fmt::format("for (unsigned {0} = 0, {0}_end = {1}; {0} < {0}_end; {0}++)", counter, limit);
        };
        std::string head;
        switch (pick(depth < 3 ? 12 : 6)) {
        case 0: return filled("out[@ % 3 * N + mine] += @;", 1);
        case 1: return filled("own[$ & 3] = @;", 2);
        case 2:
        case 3:
            return together ? filled("{ unsigned v = @; __syncthreads(); tile[(t + 5) % T] = v; __syncthreads(); }", 2)
                            : filled("$ += @;", 2);
        case 4: return together ? filled("$ += __syncthreads_count(@ & 1);", 1) : filled("$ ^= @;", 2);
        case 6:
            head = filled("if (@ % 3)", 2);
            head += inner(false);
            return head + " else" + inner(false);
        case 7: head = loop(filled("@ % 5", 1)); return head + inner(false);
        case 8: head = loop("block % 3 + 1"); return head + inner(together);
        case 9: return "if (block % 2)" + inner(together);
        case 10: return loop("6") + filled(" { if (@ % 4 == 0) continue; $ += @; if (@ % 5 == 0) break; }", 1);
        case 11:
            return filled(
                "switch (@ % 5) { case 0: $ = @; case 1: $ += @; break; case 3: $ -= @; break; default: $ ^= @; }", 1);
        default: return filled("$ = @;", 3);
        }
    }

    std::mt19937 random_;
};

}  // namespace

LaunchSpec random_kernel(u32 seed) {
    return Generator(seed).run();
}

}  // namespace warplens::testing
