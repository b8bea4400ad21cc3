// A launch against a function or a kernel of the learner's own code.
#include "base/files.h"
#include "compiler/references/references.h"
#include "compiler/source/conditions.h"
#include "core/finding.h"
#include "core/inputs/notation.h"
#include "session/document_files.h"
#include "support/exec.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(Compared);

Document compared(const std::string& text, Dim3 grid, Dim3 block, const Arguments& arguments) {
    Document document = open_code({.file_name = "own.cu", .text = text});
    document.kernel = "k";
    document.reference = "plain";
    set_grid(document, grid);
    set_block(document, block);
    for (const auto& [name, notation] : arguments) set_argument(document, name, parse_argument(notation));
    return document;
}

/// A kernel that should double 30 numbers.
Document doubling(const std::string& reference, const std::string& statement = "if (i < n) out[i] = 2 * in[i];") {
    return compared(reference +
                        "\n__global__ void k(const float* in, float* out, int n) {\nint t = threadIdx.x, i = "
                        "blockIdx.x * blockDim.x + t;\n" +
                        statement + "\n}",
                    {4}, {8}, {{"in", "f32[30]=iota(1,1)"}, {"out", "f32[30]=zeros"}, {"n", "30"}});
}

constexpr const char* plain_doubling =
    "void plain(const float* in, float* out, int n) { for (int i = 0; i < n; i++) out[i] = 2 * in[i]; }";

TEST_P(Compared, IsTakenAsPeopleWriteIt) {
    for (const char* reference :
         {plain_doubling,
          "void plain(size_t count, float result[], float* source) { for (size_t i = 0; i < count; i++) result[i] = 2 "
          "* source[i]; }",
          "#include <vector>\nusing namespace std;\nvoid plain(const vector<float>& h_in, vector<float>& h_out) {\n "
          "vector<float> copy(h_in); for (size_t i = 0; i < copy.size(); i++) h_out[i] = 2 * copy[i]; }",
          "std::vector<float> plain(const std::vector<float>& v) { std::vector<float> r; for (float x : v) "
          "r.push_back(2 * x); return r; }",
          "int factor = 2;\nstatic float scaled(float x) { return factor * x; }\ntemplate <class T> void plain(T* a, "
          "T* b, int n) { while (n--) b[n] = scaled(a[n]); }",
          "const float w[2] = {0, 2};\nextern \"C\" void plain(float* a, float* b, int n, int at = 1) { while (n--) "
          "b[n] = w[at] * a[n]; }",
          "__global__ void __launch_bounds__(256) plain(float* out, const float* in, int n) { int i = blockIdx.x * 256 "
          "+ threadIdx.x; if (i < n) out[i] = 2 * in[i]; }"}) {
        EXPECT_EQ(pipeline().run(doubling(reference)).report.comparison,
                  "All 30 elements are the same as those of plain.")
            << reference;
        EXPECT_EQ(count_of(pipeline().run(doubling(reference, "if (i < n) out[i] = 2 * in[i] + (i == 9);")),
                           FindingKind::wrong_result),
                  1)
            << reference;
    }
}

TEST_P(Compared, SaysWhatTheWrongElementsHaveInCommon) {
    for (const auto& [statement, says] : std::map<std::string, std::string>{
             {"if (i < n) out[i] = t == 0 ? 1 : 2 * in[i];",
              "4 of 30 elements differ from plain. Each is written by a thread 0."},
             {"if (i < n) out[i] = t == 7 ? 1 : 2 * in[i];", "Each is written by the last thread of a block."},
             {"if (i < n - 3) out[i] = 2 * in[i];", "They are the last 3. No thread writes them."},
             {"if (i < n) out[i] = blockIdx.x == 1 ? 1 : 2 * in[i];", "All are written by block 1."},
             {"if (i < n) out[i] = 2 * in[i] + 1;", "Each is too high by 1."},
             {"if (i < n) out[i] = in[i];", "Each is 0.5 times what it should be."}})
        EXPECT_MENTIONS(pipeline().run(doubling(plain_doubling, statement)).report.comparison.str(), says);

    const std::string plane = R"(void plain(int* m, int w, int h) { for (int i = 0; i < w * h; i++) m[i] = i + 1; }
__global__ void k(int* m, int w, int h) { int x = threadIdx.x, y = threadIdx.y; m[y * w + x] = y * w + x + (WRONG ? 0 : 1); })";
    for (const auto& [where, says] :
         std::map<std::string, std::string>{{"y == h - 1", "All lie in the last row."},
                                            {"x == 3", "All lie in column 3."},
                                            {"x == 0 || y == 0", "All lie on the border."}}) {
        const Document document = compared(fmt::format("#define WRONG ({})\n{}", where, plane), {1}, {10, 8},
                                           {{"m", "i32[8,10]"}, {"w", "10"}, {"h", "8"}});
        EXPECT_MENTIONS(pipeline().run(document).report.comparison.str(), says);
    }
}

TEST_P(Compared, TellsRoundingFromAMissingTerm) {
    const auto sum = [](const std::string& fill, const std::string& end) {
        const std::string text =
            R"(float plain(const float* in, int n) { float s = 0; for (int i = 0; i < n; i++) s += in[i]; return s; }
__global__ void k(const float* in, float* partial, int n) {
  __shared__ float s[256];
  int t = threadIdx.x, i = blockIdx.x * 256 + t;
  s[t] = i < )" +
            end + R"( ? in[i] : 0;
  for (int half = 128; half > 0; half /= 2) { __syncthreads(); if (t < half) s[t] += s[t + half]; }
  if (t == 0) partial[blockIdx.x] = s[0];
})";
        return pipeline().run(
            compared(text, {1024}, {256}, {{"in", "f32[262144]=" + fill}, {"partial", "f32[1024]"}, {"n", "262144"}}));
    };
    // Here it is the reference that is off, by a part in a thousand.
    const DocumentResult tenths = sum("0.1", "n");
    EXPECT_EQ(kinds_of(tenths), Kinds{});
    EXPECT_MENTIONS(tenths.report.comparison.str(),
                    "The kernel is right: it differs from plain only by rounding, by at most");
    EXPECT_MENTIONS(sum("ones", "n - 1").report.comparison.str(), "add up to 262143, where plain gives 262144");
}

TEST_P(Compared, PairsSizesThatAreNamedOtherwise) {
    const std::string kernel =
        "\n__global__ void k(const int* a, const int* b, int* c, int M, int N, int K) { int y = threadIdx.y, x = "
        "threadIdx.x, s = 0; "
        "for (int i = 0; i < K; i++) s += a[y * K + i] * b[i * N + x]; c[y * N + x] = s + (WRONG); }";
    const std::string product =
        "void plain(int* c, const int* a, const int* b, int hA, int wA, int wB) { for (int y = 0; y < hA; y++) for "
        "(int x = 0; x < wB; x++) { "
        "int s = 0; for (int i = 0; i < wA; i++) s += a[y * wA + i] * b[i * wB + x]; c[y * wB + x] = s; } }";
    const auto comparison = [&](const std::string& wrong) {
        const Arguments arguments{
            {"a", "i32[4,3]=iota"}, {"b", "i32[3,5]=iota"}, {"c", "i32[4,5]"}, {"M", "4"}, {"N", "5"}, {"K", "3"}};
        return pipeline()
            .run(compared("#define WRONG " + wrong + "\n" + product + kernel, {1}, {5, 4}, arguments))
            .report.comparison.str();
    };
    EXPECT_EQ(comparison("0"), "All 20 elements are the same as those of plain. It was given hA = 4, wA = 3, wB = 5.");
    EXPECT_MENTIONS(comparison("y == 3"), "5 of 20 elements differ from plain. All lie in the last row.");

    // Here the names say which is which, so the kernel's swap must show.
    const std::string swapped =
        "void plain(int* m, int rows, int cols) { for (int i = 0; i < rows * cols; i++) m[i] = i / cols; }\n"
        "__global__ void k(int* m, int width, int height) { m[threadIdx.x] = threadIdx.x / height; }";
    EXPECT_EQ(kinds_of(pipeline().run(compared(swapped, {1}, {6}, {{"m", "i32[6]"}, {"width", "3"}, {"height", "2"}}))),
              Kinds{"wrong-result"});
}

TEST_P(Compared, TakesASumInPlaceWithNoLength) {
    const std::string text =
        "int plain(int* v, int n) { for (int i = 1; i < n; i++) v[0] += v[i]; return v[0]; }\n"
        "__global__ void k(int* v, int* total) { for (int s = 4; s > 0; s /= 2) { if (threadIdx.x < s) v[threadIdx.x] "
        "+= v[threadIdx.x + s]; __syncthreads(); } if (threadIdx.x == 0) *total = v[0]; }";
    EXPECT_EQ(pipeline().run(compared(text, {1}, {4}, {{"v", "i32[8]=iota"}, {"total", "i32[1]"}})).report.comparison,
              "The result is the same as that of plain.");
}

TEST_P(Compared, GetsTheFilterThatTheKernelHasInConstantMemory) {
    Document document = doubling(
        "__constant__ float d_weight[1];\nvoid plain(float* in, float* weight, float* out, int n) { while (n--) out[n] "
        "= weight[0] * in[n]; }",
        "if (i < n) out[i] = d_weight[0] * in[i];");
    set_argument(document, "d_weight", parse_argument("f32[1]=7"));
    EXPECT_EQ(pipeline().run(document).report.comparison, "All 30 elements are the same as those of plain.");
}

TEST(OwnReferences, AreOfferedWhereTheyFitAndRefusedWithTheCause) {
    Code code = doubling(std::string(plain_doubling) + R"(
void fill(float* a, int n) { while (n--) a[n] = 1; }
void print(const float* a, const float* b, int n) { printf("%f", a[0] + b[n - 1]); }
void whole(const int* in, int* out, int n) { out[0] = in[0]; }
void launch(const float* in, float* out, int n) { out[0] = 0; k<<<1, n>>>(in, out, n); }
__global__ void other(const float* in, float* out, int n) { out[0] = in[0]; })")
                    .original();
    code.kernel = "k";
    EXPECT_EQ(fitting_references(code), (Words{"plain", "other"}));
    EXPECT_MENTIONS(refusal_of([&] { reference_code(code, "fill"); }),
                    "the parameters of fill do not fit those of k. These fit: plain and other");
    EXPECT_MENTIONS(refusal_of([&] { reference_code(code, "nothing"); }), "there is no function 'nothing'");

    const auto why = [](const std::string& reference) {
        return refusal_of([&] { emulator_pipeline().run(doubling(reference)); });
    };
    EXPECT_MENTIONS(
        why("int f = 1;\nvoid set() { f = 2; }\nvoid plain(float* in, float* out, int n) { out[0] = f * in[0]; }"),
        "the host's variable f");
    EXPECT_MENTIONS(why("void plain(float* in, float* out, int n) {\nstd::cout << 1; out[0] = in[0]; }"),
                    "plain cannot run in the emulator");
    const DocumentResult overrun = emulator_pipeline().run(
        doubling("void plain(float* in, float* out, int n) { for (int i = 0; i <= n; i++) out[i] = in[i]; }"));
    EXPECT_EQ(kinds_of(overrun), Kinds{});
    EXPECT_MENTIONS(overrun.report.comparison.str(), "plain has a fault of its own");
}

TEST(OwnReferences, AndConditionsAreLookedForWithoutHarmInCodeThatIsHalfTyped) {
    const std::string text = read_file(test_data("data/wrong_numbers/blur-drops-last-row.cu"));
    size_t references = 0;
    size_t statements = 0;
    for (size_t length = 0; length < text.size(); length += 2) {
        for (const std::string& broken :
             {text.substr(0, length), text.substr(0, length) + text.substr(std::min(length + 5, text.size()))}) {
            const Code code{.file_name = "own.cu", .text = broken, .kernel = "blur"};
            for (const std::string& name : fitting_references(code))
                references += refusal_of([&] { reference_code(code, name); }).empty() ? 1 : 0;
            statements += conditions_in(broken).size();
        }
    }
    EXPECT_GT(references, 300);
    EXPECT_GT(statements, 3000);
}

TEST(OwnReferences, AreKeptInAScene) {
    const Scratch scratch;
    save_scene(scratch / "scene.toml", scene_of(doubling(plain_doubling)));
    EXPECT_EQ(open_target(scratch / "scene.toml").reference, "plain");
}

TEST_F(Exec, ComparesEachKernelThatTheReferenceFits) {
    const std::string program = std::string(plain_doubling) + R"(
__global__ void right(const float* in, float* out, int n) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void wrong(const float* in, float* out, int n) { out[threadIdx.x] = 2 * in[threadIdx.x % 3]; }
int main() {
  float h[4] = {1, 2, 3, 4}, *in, *out;
  cudaMalloc(&in, sizeof h); cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  right<<<1, 4>>>(in, out, 4);
  wrong<<<1, 4>>>(in, out, 4);
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(in); cudaFree(out);
})";
    const Finished finished = exec(program, {"--reference", "plain"});
    EXPECT_EQ(finished.status, 1);
    EXPECT_MENTIONS(finished.err, "Launch 1, of right: All 4 elements are the same as those of plain.");
    EXPECT_MENTIONS(finished.err, "thread 3 leaves 2 in out[3], where plain has 8.");
    EXPECT_EQ(report()["comparisons"].size(), 2);
    EXPECT_EQ(exec(program, {"--reference", "nothing"}).status, 2);
}

}  // namespace
}  // namespace warplens::testing
