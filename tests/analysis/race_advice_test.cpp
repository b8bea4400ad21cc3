// Advice on a race must be a change that works. Each test makes the change, and runs the kernel again.
#include "base/text.h"
#include "core/finding.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

struct Mending {
    std::string racy;
    u32 blocks = 1;
    std::string advice;  ///< Some race gets it.
    Words mended;        ///< The advice followed to the letter: a body for each launch.
};

RunResult checked(const LaunchSpec& spec) {
    return emulator_launcher().run(emulator_launcher().bind(spec));
}

std::string all_advice(const RunResult& result) {
    std::string advice;
    for (const Finding& finding : result.report.findings)
        advice += finding.kind == FindingKind::race ? finding.fix.str() + "\n" : "";
    return advice;
}

std::vector<Mending> mendings() {
    const std::string barrier = "Put __syncthreads() between the two accesses. Every thread must reach it";
    const std::string atomic = "If they are meant to share one, use an atomic";
    const std::string sort =
        "for (int r = 0; r < 4; r++) { int a = 2 * t + r % 2; if (a < 63) { int v = out[a]; "
        "out[a] = out[a + 1] + t; out[a + 1] = v + r; }";
    return {
        {"out[t] = t;\nif (out[63 - t] < 0) __trap();",
         1,
         barrier,
         {"out[t] = t; __syncthreads();\nif (out[63 - t] < 0) __trap();"}},
        {"if (t < 3) out[t] = t + 1;\nif (t < 40 && out[t + 1] < 0) __trap();",
         1,
         barrier,
         {"if (t < 3) out[t] = t + 1; __syncthreads();\nif (t < 40 && out[t + 1] < 0) __trap();"}},
        {"if (t < 16) { out[t] = t;\nif (out[15 - t] < 0) __trap(); }",
         1,
         barrier,
         {"if (t < 16) out[t] = t; __syncthreads();\nif (t < 16 && out[15 - t] < 0) __trap();"}},
        {"out[t] = 0;\nout[63 - t] = t + 1;", 1, barrier, {"out[t] = 0; __syncthreads();\nout[63 - t] = t + 1;"}},
        {"out[0] = 0;\natomicAdd(out, 1);", 1, barrier, {"out[0] = 0; __syncthreads();\natomicAdd(out, 1);"}},
        {"if (t < 32) { out[t] = t;\nif (out[31 - t] < 0) __trap(); }",
         1,
         "Put __syncwarp() between",
         {"if (t < 32) { out[t] = t; __syncwarp();\nif (out[31 - t] < 0) __trap(); }"}},
        {"if (t < 32) for (int d = 16; d > 0; d /= 2) out[t] += out[t + d] + 1;",
         1,
         "Read into a variable, then __syncwarp(), then write, then __syncwarp() again",
         {"if (t < 32) for (int d = 16; d > 0; d /= 2) { int v = out[t + d]; __syncwarp(); out[t] += v + 1; "
          "__syncwarp(); }"}},
        {"out[t] = out[t ^ 1] + 1;",
         1,
         "Read into a variable, then __syncthreads(), then write.",
         {"int v = out[t ^ 1]; __syncthreads(); out[t] = v + 1;"}},
        {"for (int d = 1; d < 64; d *= 2) if (t % (2 * d) == 0) out[t] += out[t + d] + 1;",
         1,
         "End each round of the loop with __syncthreads()",
         {"for (int d = 1; d < 64; d *= 2) { if (t % (2 * d) == 0) out[t] += out[t + d] + 1; __syncthreads(); }"}},
        {"for (int d = 1; d < 64; d *= 2) { if (t >= d) out[t] += out[t - d] + 1; __syncthreads(); }",
         1,
         "replaces. Read into a variable, then __syncthreads(), then write, and end every round",
         {"for (int d = 1; d < 64; d *= 2) { int v = t >= d ? out[t - d] : 0; __syncthreads(); if (t >= d) out[t] "
          "+= v + 1; __syncthreads(); }"}},
        {"for (int r = 0; r < 3; r++) { out[t] = r; __syncthreads();\nif (out[63 - t] < 0) __trap(); }",
         1,
         "one between the two accesses, and one at the end of each round",
         {"for (int r = 0; r < 3; r++) { out[t] = r; __syncthreads();\nif (out[63 - t] < 0) __trap(); "
          "__syncthreads(); }"}},
        {sort + "}",
         1,
         "If not: One thread reads what another replaces. End each round",
         {sort + "__syncthreads(); }"}},
        {"for (int r = 0; r < 2; r++) if (t == 0) out[0] += 1;",
         2,
         "If several threads add into one element, use an atomic",
         {"for (int r = 0; r < 2; r++) if (t == 0) atomicAdd(out, 1);"}},
        {"if (t < 48) for (int j = t; j < 63; j += 48) out[j] = out[j + 1] + j;",
         1,
         "let an if guard only the accesses",
         {"for (int j = t; j < 96 + t; j += 48) { int v = j < 63 && t < 48 ? out[j + 1] : 0; __syncthreads(); if (j < "
          "63 && t < 48) out[j] = v + j; __syncthreads(); }"}},
        {"if (t < 32) for (int d = 16; d > 0; d /= 2) if (t < d) out[t] += out[t + d] + 1;",
         1,
         "let an if guard only the accesses",
         {"for (int d = 16; d > 0; d /= 2) { if (t < d) out[t] += out[t + d] + 1; __syncthreads(); }"}},
        {"if (t > out[0]) atomicMax(out, t);", 2, "leave it out", {"atomicMax(out, t);"}},
        {"if (t == 0) { while (atomicCAS(out, 0, 1)) {}\nout[1] += 1;\natomicExch(out, 0); }",
         4,
         "call __threadfence() before",
         {"if (t == 0) { while (atomicCAS(out, 0, 1)) {}\nout[1] += 1; __threadfence();\natomicExch(out, 0); }"}},
        {"__shared__ long long sum; if (t == 0) sum = 0; __syncthreads();\nsum += t;",
         1,
         "unsigned long long",
         {"__shared__ long long sum; if (t == 0) sum = 0; __syncthreads();\natomicAdd((unsigned long long*)&sum, t);"}},
        {"out[0] += 1;", 2, atomic, {"atomicAdd(out, 1);"}},
        {"int v = out[t % 32];\nout[t % 32] = v + 1;", 1, atomic, {"atomicAdd(&out[t % 32], 1);"}},
        {"if (t < 32) out[t] = blockIdx.x;",
         2,
         "check the index",
         {"if (t < 32) out[blockIdx.x * 32 + t] = blockIdx.x;"}},
        {"atomicAdd_block(out, 1);", 2, "use the plain one", {"atomicAdd(out, 1);"}},
        {"if (t + blockIdx.x == 0) out[0] = 0; __syncthreads();\natomicAdd(out, 1);",
         2,
         "set the starting value before the launch",
         {"atomicAdd(out, 1);"}},
        {"int i = blockIdx.x * 16 + t; if (t < 16) out[i] = i; __syncthreads();\nif (t < 16) out[32 + i] = out[31 "
         "- i];",
         2,
         "give each step a launch of its own",
         {"int i = blockIdx.x * 16 + t; if (t < 16) out[i] = i;",
          "int i = blockIdx.x * 16 + t; if (t < 16) out[32 + i] = out[31 - i];"}}};
}

TEST(RaceAdvice, FollowedToTheLetterLeavesNoFinding) {
    for (const auto& [racy, blocks, advice, mended] : mendings()) {
        SCOPED_TRACE(racy);
        EXPECT_MENTIONS(all_advice(checked(body_spec(racy, blocks))), advice);
        for (const std::string& body : mended) EXPECT_EQ(kinds_of(checked(body_spec(body, blocks))), Kinds{});
    }
}

/// Whether the call, put after one of the kernel's lines, removes every finding.
bool is_mended_by(LaunchSpec spec, const std::string& call) {
    const std::string text = spec.code.text;
    for (size_t end = text.find(";\n"); end != std::string::npos; end = text.find(";\n", end + 1)) {
        for (const size_t at : {end + 1, text.find('}', end) + 1}) {
            spec.code.text = text.substr(0, at) + call + ";" + text.substr(at);
            if (at < trimmed(text).size() && refusal_of([&] { emulator_launcher().bind(spec); }).empty() &&
                checked(spec).report.findings.empty())
                return true;
        }
    }
    return false;
}

TEST(RaceAdvice, InTheLessonsNamesTheOneCallThatMendsThem) {
    for (const auto& [lesson, variant] :
         {std::pair{"stencil", "no-barrier"}, {"matmul", "one-barrier"}, {"reduction", "no-syncwarp"}}) {
        SCOPED_TRACE(lesson);
        const LaunchSpec spec = lesson_spec(lesson, variant);
        const std::string advice = all_advice(checked(spec));
        for (const std::string_view line : split(trimmed(advice), '\n')) {
            EXPECT_MENTIONS(std::string(line), "__syncthreads()");
            EXPECT_EQ(line.find("__syncwarp"), std::string::npos) << line;
        }
        EXPECT_TRUE(is_mended_by(spec, "__syncthreads()"));
    }
    EXPECT_FALSE(is_mended_by(lesson_spec("stencil", "no-barrier"), "__syncwarp()"));
}

}  // namespace
}  // namespace warplens::testing
