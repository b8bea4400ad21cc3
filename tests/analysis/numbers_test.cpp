// Numbers that went bad: NaNs, divisions by zero, and products that wrap.
#include "core/finding.h"
#include "support/exec.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(BadNumbers);

/// The body starts on line 2, with `in` as 0, 1, 2 and so on.
LaunchSpec float_spec(const std::string& body) {
    return kernel_spec("__global__ void k(const float* in, float* out, int n) { int t = threadIdx.x;\n" + body + "\n}",
                       {1}, {8}, {{"in", "f32[8]=iota"}, {"out", "f32[8]"}, {"n", "70000"}});
}

TEST_P(BadNumbers, AreNamedByLineAndThread) {
    struct Case {
        const char* body;
        const char* kind;
        const char* says;
    };
    for (const auto& [body, kind, says] : std::initializer_list<Case>{
             {"out[t] = sqrtf(5 - in[t]);", "not-a-number", "thread 6"},
             {"float e = expf(30 * in[t]);\nout[t] = e / (e + 1);", "not-a-number",
              "thread 3 computes inf / inf on line 3"},
             {"out[t] = in[t] / in[t];", "not-a-number", "thread 0 computes 0 / 0 on line 2"},
             {"__shared__ float s[8]; s[t] = logf(in[t] - 2);\n__syncthreads();\nout[t] = s[7 - t];", "not-a-number",
              "on line 2"},
             {"out[t] = n / (t - 5);", "division-by-zero", "thread 5 divides the integer 70000 by zero on line 2"},
             {"out[t] = n % (t - 5);", "division-by-zero", "thread 5"},
             {"long long area = n * (n + t);\nout[t] = area;", "integer-overflow", "70000 * 70000 on line 2"}}) {
        const RunResult result = run(float_spec(body));
        ASSERT_EQ(kinds_of(result), Kinds{kind}) << body;
        const Finding& finding = result.report.findings[0];
        EXPECT_MENTIONS(finding.message.str(), says);
        EXPECT_EQ(finding.line(), 2) << body;
        EXPECT_EQ(finding.severity == Severity::error, finding.kind == FindingKind::division_by_zero) << body;
    }
}

TEST_P(BadNumbers, LetTheThreadGoOnAsAGpuDoes) {
    const RunResult result =
        run(body_spec("out[t] = 0; if (t == 0) out[0] = (7 / out[0] != 12345) + (7 % out[0] != 12345) + (-2147483647 - "
                      "1) / (out[0] - 1) % 2;"));
    EXPECT_EQ(kinds_of(result), Kinds{"division-by-zero"});
    EXPECT_EQ(values_of(result, "out")[0], 2);
}

TEST_P(BadNumbers, ThatAreMeantOrNeverMatterAreNoFault) {
    for (const char* body :
         {"out[t] = t < 4 ? in[t] : -INFINITY;", "out[t] = expf(t < 4 ? in[t] : -INFINITY);", "out[t] = 1 / in[t];",
          "float root = sqrtf(5 - in[t]);\nout[t] = t <= 5 ? root : 0;", "out[t] = t < 4 ? in[t] : NAN;",
          "unsigned hash = n; hash *= 2654435761u;\nout[t] = (unsigned long long)hash;",
          "out[t] = (long long)n * (n + t);", "out[t] = t == 5 ? 0 : n / (t - 5);"})
        EXPECT_EQ(kinds_of(run(float_spec(body))), Kinds{}) << body;
}

TEST_F(Exec, NamesTheLaunchWhereValuesStopBeingFinite) {
    const std::string program = R"(__global__ void square(float* v) { v[threadIdx.x] *= v[threadIdx.x]; }
__global__ void spread(const float* v, float* d) { d[threadIdx.x] = v[threadIdx.x] - v[3]; }
int main() {
  float h[4] = {1, 1, 1, 10}, *v, *d;
  cudaMalloc(&v, sizeof h); cudaMalloc(&d, sizeof h);
  cudaMemcpy(v, h, sizeof h, cudaMemcpyHostToDevice);
  for (int round = 0; round < 9; round++) square<<<1, 4>>>(v);
  spread<<<1, 4>>>(v, d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  printf("%g\n", h[3]); cudaFree(v); cudaFree(d);
})";
    // 10 to the 64th is the first that no float holds.
    const Finished blown_up = exec(program);
    EXPECT_EQ(blown_up.status, 0);
    EXPECT_MENTIONS(blown_up.err, "main.cu:2: warning: not-a-number");
    EXPECT_MENTIONS(blown_up.err, "In launch 6, of square, block 0, thread 3 computes 1e+32 * 1e+32 on line 2");
    EXPECT_MENTIONS(blown_up.err, "In launch 10, of spread, block 0, thread 3 computes inf - inf on line 3");
}

}  // namespace
}  // namespace warplens::testing
