// Answers whose values are right, and what else the grader demands of them.
#include "course/grading.h"

#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

/// The exercise's kernel, with i as the thread's flat index along x, and y as that along y.
std::string answer(const std::string& exercise, const std::string& body) {
    const std::string& starter = lesson_named(exercise)->variants[0].code.text;
    const size_t start = starter.find("__global__");
    return starter.substr(start, starter.find('{', start) + 1 - start) +
           "int i = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n" + body + "}\n";
}

Grade grade_of(const std::string& exercise, const std::string& body) {
    return grade(emulator_launcher(), lesson_named(exercise), answer(exercise, body));
}

TEST(Grading, FailsRightValuesThatAreReachedWrongly) {
    for (const auto& [exercise, body, reason] : std::vector<std::array<std::string, 3>>{
             {"first-index", "if (i == 0) for (int j = 0; j < n; j++) out[j] = j;", "must share the work"},
             {"first-index", "for (int j = threadIdx.x; blockIdx.x == 0 && j < n; j += blockDim.x) out[j] = j;",
              "must share the work"},
             {"first-index", "for (int j = 0; j < n; j++) out[j] = j;", "both write out[0]"},
             {"block-sum", "int s = 0; for (int j = 0; i == 0 && j < n; j++) s += in[j]; if (i == 0) out[0] = s;",
              "must share the work"},
             {"count-evens", "int c = 0; for (int j = 0; j < n; j++) c += in[j] % 2 == 0; out[0] = c;",
              "must share the work"},
             {"any-grid", "if (i == 0) for (int j = 0; j < n; j++) out[j] = in[j] * in[j];", "must share the work"},
             {"negative", "if (y * W + i < W * H) out[y * W + i] = 99 - in[y * W + i];", "test x and y"},
             {"reverse", "if (i < n) { out[n - 1 - i] = in[i]; ((int*)in)[i] = -1; }", "changes its input: in[0]"}}) {
        const Grade result = grade_of(exercise, body);
        EXPECT_FALSE(result.passed()) << body;
        EXPECT_MENTIONS(result.reason, reason);
    }
}

TEST(Grading, PassesAnAnswerThatReadsBackItsOwnOutput) {
    EXPECT_EQ(grade_of("any-grid", "for (; i < n; i += gridDim.x * blockDim.x) { out[i] = in[i]; out[i] *= out[i]; }")
                  .reason.str(),
              "");
    const std::string halo = R"(extern __shared__ int tile[];
for (int k = threadIdx.x; k < blockDim.x + 2; k += blockDim.x) {
    int from = blockIdx.x * blockDim.x + k - 1;
    tile[k] = from >= 0 && from < n ? in[from] : 0;
}
__syncthreads();
if (i < n) out[i] = 0;
for (int k = 0; i < n && k < 3; k++) out[i] += tile[threadIdx.x + k];)";
    EXPECT_EQ(grade_of("halo", halo).reason.str(), "");
}

TEST(Grading, FindsTheAnswerAmongOtherKernelsAndAMain) {
    const std::string source = "__global__ void fill(int* p) { *p = 1; }\n" +
                               answer("reverse", "if (i < n) out[n - 1 - i] = in[i];") +
                               "int main() { int* a; cudaMalloc(&a, 4); fill<<<1, 1>>>(a); }";
    EXPECT_TRUE(grade(emulator_launcher(), lesson_named("reverse"), source).passed());
}

TEST(Grading, StatesItsDemands) {
    EXPECT_MENTIONS(demands_of(*lesson_named("any-grid")), "no two writing one element");
    EXPECT_MENTIONS(run_warplens({"exercises", "block-sum"}).out, "must share the work");
}

TEST(Grading, AllowsFloatsATolerance) {
    const Scratch scratch;
    const std::string head = "__global__ void sum(const float* in, float* out, int n) {";
    scratch.write("course/sum.cu", head + "}");
    scratch.write("course/reference.cu", head + "for (int i = 0; i < n && threadIdx.x == 0; i++) *out += in[i]; }");
    const auto status = [&](const std::string& tolerance, const std::string& factor) {
        scratch.write("course/sum.toml", R"(id = "sum"
title = "Sum"
about = "A sum of floats."
output = "out"
reference = "reference.cu"
covers = ["n"]
fit = "round-up"
number = [{ name = "n", label = "n", value = 100, lowest = 1, highest = 100000 }]
buffer = [{ name = "in", type = "f32", size = ["n"], fill = "random" },
          { name = "out", type = "f32", size = ["1"], fill = "sequence" }]
variant = [{ id = "answer", label = "Answer", file = "sum.cu" }]
[exercise]
task = "Sum."
sizes = [{ n = 100 }, { n = 50000 }]
blocks = ["32"]
)" + tolerance);
        const std::string file = scratch.write(
            "answer.cu",
            head + "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) atomicAdd(out, in[n - 1 - i] * " +
                factor + "); }");
        return run_warplens({"check", "sum", file, "--lessons", scratch / "course"}, {"XDG_STATE_HOME=" + scratch / ""})
            .status;
    };
    EXPECT_EQ(status("", "1"), 0);
    EXPECT_EQ(status("", "1.001f"), 1);
    EXPECT_EQ(status("tolerance = 0.01", "1.001f"), 0);
    EXPECT_EQ(status("tolerance = 0", "1"), 1);
    EXPECT_EQ(status("tolerance = -1", "1"), 2);
}

}  // namespace
}  // namespace warplens::testing
