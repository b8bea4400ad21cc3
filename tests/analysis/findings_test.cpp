// Each kind of finding beyond the cases, and correct code that must stay clean.
#include <cmath>

#include "support/launches.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(Findings);

TEST_P(Findings, StrayAccessesAreBlamedOnTheirArray) {
    for (const auto& [body, before, message] : std::vector<std::array<std::string, 3>>{
             {"__shared__ int s[64]; s[t] = t; __syncthreads(); out[t] = s[t - 1];", "",
              "thread 0 reads s[-1] on line 2"},
             {"__shared__ int s[64]; s[t] = t; __syncthreads(); out[t] = s[threadIdx.x - 1];", "", "s[4294967295]"},
             {"__shared__ float s[4][8]; s[t / 8][t % 8] = 1;", "", "thread 32 writes s[4][0]"},
             {"out[t] = w[t];", "__constant__ int w[4];", "thread 4 reads w[4]"},
             {"((int*)w)[t % 4] = 1;", "__constant__ int w[4];", "may only read"},
             {"d[t] = 1;", "__device__ int d[63];", "thread 63 writes d[63]"},
             {"int a[4] = {}; a[t] = 1; out[t] = a[0];", "", "writes a[4] on line 2, but a has 4 elements"},
             {"int* p = nullptr; out[t] = p[t];", "", "an address in no array"}}) {
        const RunResult result = run(body_spec(body, 1, 64, before));
        ASSERT_EQ(kinds_of(result), Kinds{"out-of-bounds"}) << body;
        EXPECT_MENTIONS(result.report.findings[0].message, message);
        ASSERT_EQ(result.maps.bad_accesses.size(), 1);
        EXPECT_EQ(result.maps.bad_accesses[0].reads + result.maps.bad_accesses[0].writes,
                  result.report.findings[0].count);
    }
}

TEST_P(Findings, ThousandsOfAccessesMakeOneFinding) {
    const RunResult result = run(body_spec("out[64 + blockIdx.x * 64 + t] = 1;", 1000));
    ASSERT_EQ(result.report.findings.size(), 1);
    EXPECT_EQ(result.report.findings[0].count, 64000);
}

TEST_P(Findings, ARaceNamesBothThreadsAndLines) {
    const RunResult result = run(body_spec("if (t == 40) out[3] = 1;\nif (t == 2) out[0] = out[3];"));
    ASSERT_EQ(result.report.findings.size(), 1);
    EXPECT_MENTIONS(result.report.findings[0].message,
                    "Block 0, thread 40 writes out[3] on line 2, and block 0, thread 2 reads it on line 3");
}

TEST_P(Findings, RacesAreFoundWhateverOrderRan) {
    for (const auto& [body, blocks] : std::vector<std::pair<std::string, u32>>{
             {"if (t == 0) out[0] = blockIdx.x;", 2},
             {"if (t == 0) out[blockIdx.x] = out[1 - blockIdx.x] + 1; __syncthreads();", 2},
             {"atomicAdd(out, 1); out[1 + t % 2] = out[0] > 1000;", 1},
             {"out[t] = t; __syncwarp(); int v = out[t ^ 32]; if (v < 0) out[t] = v;", 1},
             {"if (t == 0) out[0] = 1; if (t == 1) ((char*)out)[3] = 1;", 1},
             {"out[t] = t; __syncwarp(t % 32 < 16 ? 0xFFFF : 0xFFFF0000); if (out[t ^ 16] < 0) out[t] = 0;", 1},
             {"__shared__ int s; if (t == 63) s = 1; out[t] = s;", 1}}) {
        EXPECT_EQ(kinds_of(run(body_spec(body, blocks))), Kinds{"race"}) << body;
    }
}

TEST_P(Findings, UninitialisedReadsAreFoundInEverySpace) {
    for (const std::string body :
         {"__shared__ int s[64]; out[t] = s[t];", "int a[4]; a[0] = 1; out[t] = a[t % 4] + 1;",
          "int sum; for (int j = 0; j < 3; j++) sum += j; out[t] = sum;", "int v; if (t < 9) v = t; out[t] = v;",
          "__shared__ int n; atomicAdd(&n, 1); __syncthreads(); out[t] = n;"}) {
        EXPECT_EQ(kinds_of(run(body_spec(body))), Kinds{"uninitialized-read"}) << body;
    }
}

TEST_P(Findings, CorrectCodeStaysClean) {
    for (const auto& [body, blocks, first] : std::vector<std::tuple<std::string, u32, int>>{
             {"((char*)out)[t] = 1;", 1, 0x01010101},
             {"out[0] = 7;", 3, 7},
             {"int v; if (t < 9) v = t + 4; __syncthreads(); if (t < 9) out[t] = v;", 1, 4},
             {"int v; if (t % 32 == 0) v = 6; v = __shfl_sync(~0u, v, 0); out[t] = v;", 1, 6},
             {"out[t] = t; __syncwarp(); int v = out[t ^ 1]; __syncwarp(); out[t] = v;", 1, 1},
             {"int v = t; for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d); if (t % 32 == 0) "
              "atomicAdd(out, v);",
              2, 4032},
             {"int old = *out, assumed; do { assumed = old; old = atomicCAS(out, assumed, assumed + 2); } while (old "
              "!= assumed);",
              3, 384},
             {"while (atomicCAS(out + 1, 0, 1) != 0) {} __threadfence(); *(volatile int*)out += 1; __threadfence(); "
              "atomicExch(out + 1, 0);",
              2, 128},
             {"__shared__ bool last; if (t == 0) { out[2 + blockIdx.x] = 5; __threadfence(); last = atomicAdd(out + 1, "
              "1) == 2; }"
              "__syncthreads(); if (last && t < 3) atomicAdd(out, ((volatile int*)out)[2 + t]);",
              3, 15},
             {"int n = __syncthreads_count(t % 4 == 0); out[t] = n + __syncthreads_or(t == 9) + __syncthreads_and(t < "
              "9);",
              1, 17},
             {"struct S { char c; int i; unsigned b : 3; } s, u; s.c = 1; s.i = 2; s.b = 3; u = s; out[t] = u.i + u.b;",
              1, 5}}) {
        const RunResult result = run(body_spec(body, blocks));
        EXPECT_EQ(kinds_of(result), Kinds{}) << body;
        EXPECT_EQ(values_of(result, "out")[0], first) << body;
    }
}

TEST_P(Findings, AnEarlyReturnIsAWarningAndASplitBarrierAnError) {
    const RunResult early = run(body_spec("if (t > 40) return;\n__syncthreads(); out[t] = 1;"));
    ASSERT_EQ(kinds_of(early), Kinds{"barrier-divergence"});
    EXPECT_FALSE(has_error(early.report.findings));
    const RunResult split =
        run(body_spec("if (t < 16) wait();\nelse wait();", 1, 64, "__device__ void wait() { __syncthreads(); }"));
    EXPECT_EQ(kinds_of(split), Kinds{"barrier-divergence"});
    EXPECT_TRUE(has_error(split.report.findings));
    EXPECT_TRUE(has_error(run(body_spec("if (t < 16) __syncthreads();\nout[t] = 1;")).report.findings));
}

TEST_P(Findings, AWarpCallThatCannotCompleteStaysOffTheGpu) {
    const RunResult result =
        launcher().run(body_spec("if (t < 16) out[t] = __shfl_sync(~0u, t, 0);\n__syncthreads();"));
    EXPECT_EQ(kinds_of(result), Kinds{"barrier-divergence"});
    EXPECT_EQ(result.maps.backend, BackendKind::emulator);
}

TEST_P(Findings, RecursionWorksUntilItNeverEnds) {
    const std::string fibonacci = "__device__ int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }";
    EXPECT_EQ(values_of(run(body_spec("out[t] = f(t % 13);", 1, 64, fibonacci)), "out")[12], 144);
    EXPECT_EQ(kinds_of(run(body_spec("out[t] = f(t);", 1, 64, "__device__ int f(int n) { return f(n + 1) + 1; }"))),
              Kinds{"step-limit"});
}

TEST_P(Findings, AFailedAssertQuotesItsConditionAndLeavesNoHoles) {
    const RunResult result = run(
        kernel_spec("__global__ void k(int* out) {\nassert(threadIdx.x < 5); __syncthreads(); out[threadIdx.x] = 1; }",
                    {1}, {8}, {{"out", "i32[8]"}}));
    ASSERT_EQ(kinds_of(result), Kinds{"assertion"});
    EXPECT_MENTIONS(result.report.findings[0].message, "thread 5 fails assert(threadIdx.x < 5) on line 2");
    EXPECT_EQ(result.maps.stops.at(0).count, 3);
}

TEST_P(Findings, PrintfIsTaggedByThread) {
    const RunResult result = run(
        body_spec(R"(if (t == 33) printf("%d %5.2f %s %llu %c %x %%\n", -t, 1.5, "hi", 1ULL << 40, 'z', 255);)", 2));
    const std::vector<PrintedText>& output = result.report.output;
    ASSERT_EQ(output.size(), 2);
    EXPECT_EQ(output[1].thread, 97);
    EXPECT_EQ(output[1].text, "-33  1.50 hi 1099511627776 z ff %\n");
}

TEST_P(Findings, PrintfKnowsOnlyTheFormatsThatAGpuDoes) {
    const auto printed = [](const std::string& arguments) {
        const CheckReport report = run(body_spec("printf(" + arguments + ");", 1, 1)).report;
        return std::pair(report.output.at(0).text, report.format_warnings.size());
    };
    using Printed = std::pair<std::string, size_t>;
    EXPECT_EQ(printed(R"("%zu", sizeof(int))"), Printed("%zu", 1));
    EXPECT_EQ(printed(R"("%lu %hd %+05d %-4d| %*d", sizeof(int), (short)-2, 7, 8, 3, 9)"),
              Printed("4 -2 +0007 8   |   9", 0));
    EXPECT_EQ(printed(R"("%p %s", (void*)0, (char*)0)"), Printed("(nil) (null)", 0));
}

TEST_P(Findings, TheLastWriterIsTheOneAfterTheBarrier) {
    EXPECT_EQ(owners_of(run(body_spec("if (t == 50) out[0] = 1; __syncthreads(); if (t == 3) out[0] = 2;")), "out")[0],
              3);
}

TEST_P(Findings, OnlyRealVectorsAreStoredAsOne) {
    const std::string pair = "struct P { int a, b; }; __device__ P make(int v) { return {v, v}; }";
    EXPECT_EQ(kinds_of(run(body_spec("((P*)(out + 1))[t] = make(t);", 1, 8, pair))), Kinds{});
    EXPECT_EQ(kinds_of(run(body_spec("((int2*)(out + 1))[t] = make_int2(t, t);", 1, 8))), Kinds{"misaligned"});
}

TEST_P(Findings, TheMathsLibraryMatchesTheHosts) {
    const RunResult result =
        run(kernel_spec("__global__ void k(double* out, double x) { float f = x; double r[] = {sin(x), cos(1e9 * x), "
                        "exp(x), log(x), pow(x, 1.7), atan2(x, 3.0), cbrt(x), erf(x), fmod(x, 0.3),"
                        "tgamma(x), sinf(1e6f * f), tanhf(f), log1pf(f), powf(f, -2.5f), acosf(1 / f), hypotf(f, 2)}; "
                        "for (int i = 0; i < 16; i++) out[i] = r[i]; }",
                        {1}, {1}, {{"out", "f64[16]"}, {"x", "2.5"}}));
    const double x = 2.5;
    const std::array expected{std::sin(x),       std::cos(1e9 * x),  std::exp(x),       std::log(x),
                              std::pow(x, 1.7),  std::atan2(x, 3.0), std::cbrt(x),      std::erf(x),
                              std::fmod(x, 0.3), std::tgamma(x),     std::sin(1e6 * x), std::tanh(x),
                              std::log1p(x),     std::pow(x, -2.5),  std::acos(1 / x),  std::hypot(x, 2)};
    for (size_t index = 0; index < expected.size(); ++index)
        EXPECT_NEAR(values_of(result, "out")[index], expected[index], index < 10 ? 1e-13 : 1e-6) << index;
    EXPECT_EQ(kinds_of(result), Kinds{});
}

TEST_P(Findings, KernelsMayUseTheHeapFunctionPointersAndHalves) {
    const std::string shapes =
        "struct Shape { __device__ virtual int sides() = 0; };"
        "struct Square : Shape { __device__ int sides() override { return 4; } };"
        "struct Kite : Shape { int n = 3; __device__ int sides() override { return n; } };";
    for (const auto& [body, before, third] : std::vector<std::tuple<std::string, std::string, double>>{
             {"int* p = (int*)malloc(8); p[1] = t * 2; out[t] = p[1]; free(p);", "", 6},
             {"Shape* s = t % 2 ? (Shape*)new Kite : new Square; out[t] = s->sides(); delete s;", shapes, 3},
             {"int (*p)(int) = t % 2 ? f : g; out[t] = p(t);",
              "__device__ int f(int v) { return v + 10; } __device__ int g(int v) { return -v; }", 13},
             {"out[t] = __half2int_rn(__float2half(683.f) * __int2half_rn(t));", "#include <cuda_fp16.h>\n", 2048}}) {
        const RunResult result = run(body_spec(body, 1, 64, before));
        EXPECT_EQ(values_of(result, "out")[3], third) << body;
        EXPECT_EQ(kinds_of(result), Kinds{}) << body;
    }
}

TEST(Unsupported, FeaturesAreRefusedByNameAndLine) {
    EXPECT_MENTIONS(
        refusal_of([] { emulator_launcher().run(body_spec("out[t] = tex1Dfetch<int>(0, t);", 1, 64, "")); }),
        "line 2: warplens does not support surfaces, or textures outside a whole program");
}

}  // namespace
}  // namespace warplens::testing
