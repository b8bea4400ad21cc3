// Loops that never end, against those that only take long.
#include "support/launches.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(Loops);

TEST_P(Loops, AreEndlessWhenTheirStateRepeats) {
    for (const std::string body :
         {"while (true) out[t]++;", "for (int j = 0; j < 5; j += 0) out[t] += 1;",
          "for (int j = 0; j < 300; j = (j + 1) % 200) out[t] = j;", "while (*(volatile int*)out == 0) {}",
          "for (int s = 32; s >= 0; s /= 2) __syncthreads();"}) {
        const RunResult result = run(body_spec(body));
        ASSERT_EQ(kinds_of(result), Kinds{"step-limit"}) << body;
        EXPECT_MENTIONS(result.report.findings[0].message, "never leaves the loop on line 2") << body;
    }
}

TEST_P(Loops, ThatUseUpTheBudgetDidNotFinishAndCanBeGivenMore) {
    for (const std::string body : {"for (int j = 0; j < 5000; j++) out[t] = j + 1;", "while (out[t] < 5000) out[t]++;",
                                   "int j[2] = {}; while (j[t % 2] < 5000) out[t] = ++j[t % 2];"}) {
        LaunchSpec spec = body_spec(body);
        spec.max_steps = 2000;
        const RunResult stopped = launcher().run(spec);
        ASSERT_EQ(kinds_of(stopped), Kinds{"step-limit"}) << body;
        EXPECT_MENTIONS(stopped.report.findings[0].message, "did not finish the loop on line 2 within 2,000");
        EXPECT_MENTIONS(stopped.report.findings[0].fix, "--max-steps 32000");
        spec.max_steps = 32000;
        const RunResult finished = run(spec);
        EXPECT_EQ(kinds_of(finished), Kinds{}) << body;
        EXPECT_EQ(values_of(finished, "out")[0], 5000) << body;
    }
}

TEST_P(Loops, EveryThreadMayGoThroughTheWholeArray) {
    const RunResult result =
        run(kernel_spec("__global__ void k(const int* a, int* out, int n) { int s = 0; for (int i = 0; i < n; i++) s "
                        "+= a[i]; out[threadIdx.x] = s; }",
                        {1}, {256}, {{"a", "i32[1048576]=ones"}, {"out", "i32[256]"}, {"n", "1048576"}}));
    EXPECT_EQ(kinds_of(result), Kinds{});
    EXPECT_EQ(values_of(result, "out")[255], 1048576);
}

TEST_P(Loops, AWaitThatAnotherWarpEndsIsNotEndless) {
    const RunResult result =
        run(body_spec("if (t == 0) while (atomicAdd(out, 0) == 0) {}\nif (t == 63) { for (int j = 0; j < 3000; j++) "
                      "out[1] = j; atomicAdd(out, 1); }"));
    EXPECT_EQ(kinds_of(result), Kinds{});
}

}  // namespace
}  // namespace warplens::testing
