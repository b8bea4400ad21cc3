// Undefined values: where they arise, how they travel, and which uses of them count.
#include "support/launches.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(UndefinedValues);

constexpr const char* helpers =
    "struct P { int a, b; }; struct Large { int a; float rest[70]; };"
    "__device__ int same(int v) { return v; } __device__ void maybe(int* p, bool sets) { if (sets) *p = 1; }"
    "__device__ P half_set(int v) { P p; p.a = v; return p; }";

TEST_P(UndefinedValues, AreReportedWhereTheyAroseOnceTheyMatter) {
    for (const auto& [body, message] : std::vector<std::pair<std::string, std::string>>{
             {"int v;\nint w = same(v) + 1;\nout[t] = w;", "reaches the result that is stored on line 4"},
             {"int v;\nif (v > 3) out[t] = 1;", "decides a branch on line 3"},
             {"int v;\nfor (int j = 0; j < 4; j++) if (j > v) v = j;\nout[t] = 1;", "decides a branch on line 3"},
             {"int v;\nout[v & 63] = 1;", "decides an address on line 3"},
             {"int v;\nif (t == 0) printf(\"%d\", v);", "is printed on line 3"},
             {"float best;\nbest = fmaxf(best, t);\nout[t] = best;", "best is declared on line 2"},
             {"int v;\nmaybe(&v, t < 9);\nout[t] = v;", "v is declared on line 2"},
             {"int v;\n__shared__ int s[64]; s[t] = v; __syncthreads();\nout[t] = s[63 - t];", "stored on line 4"},
             {"int v;\nif (t % 32 == 1) v = 1;\nout[t] = __shfl_sync(~0u, v, 0);", "v is declared on line 2"},
             {"int v;\natomicAdd(out, v);", "stored on line 3"},
             {"if (t >= 40) return; int v = __shfl_down_sync(~0u, t, 4);\nout[t] = v;", "a lane that has exited"},
             {"if (t < 8) out[t] = __shfl_down_sync(0xFF, t, 4);", "The shuffle on line 2"}}) {
        const RunResult result = run(body_spec(body, 1, 64, helpers));
        ASSERT_EQ(kinds_of(result), Kinds{"uninitialized-read"}) << body;
        ASSERT_EQ(result.report.findings.size(), 1) << body;
        EXPECT_EQ(result.report.findings[0].line(), 2) << body;
        EXPECT_MENTIONS(result.report.findings[0].message, message);
    }
}

TEST_P(UndefinedValues, ComeFromLanesThatABlockDoesNotHave) {
    const RunResult result = run(body_spec("out[t] = __shfl_down_sync(~0u, t, 1);", 1, 5));
    ASSERT_EQ(kinds_of(result), Kinds{"uninitialized-read"});
    EXPECT_MENTIONS(result.report.findings[0].message, "a lane that the block does not have");
    EXPECT_EQ(result.report.findings[0].count, 1);
}

TEST_P(UndefinedValues, ThatAreOnlyCarriedAlongAreNoFault) {
    for (const std::string body :
         {"int v; int w = same(v); w = 5; out[t] = w;", "int v; if (t < 9) v = 5; out[t] = t < 9 ? v : 5;",
          "P p = half_set(5), q = p; out[t] = q.a;", "if (t < 32) ((P*)out)[t] = half_set(5);",
          "Large one; one.a = 5; Large other = one; out[t] = other.a;",
          "__shared__ P s[64]; s[t] = half_set(5); __syncthreads(); P p = s[63 - t]; out[t] = p.a;",
          "if (t >= 40) return; int v = __shfl_down_sync(~0u, 5, 1); out[t] = t < 39 ? v : 0;"}) {
        const RunResult result = run(body_spec(body, 1, 64, helpers));
        EXPECT_EQ(kinds_of(result), Kinds{}) << body;
        EXPECT_EQ(values_of(result, "out")[0], 5) << body;
    }
}

TEST_P(UndefinedValues, AnUnsetMemberCountsOnceItIsUsed) {
    EXPECT_EQ(kinds_of(run(body_spec("P p = half_set(5), q = p; out[t] = q.b;", 1, 64, helpers))),
              Kinds{"uninitialized-read"});
}

}  // namespace
}  // namespace warplens::testing
