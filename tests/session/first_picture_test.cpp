// The first picture of pasted code has no fault of warplens's own making, and follows the learner's photo.
#include "core/inputs/inputs.h"
#include "core/inputs/notation.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

DocumentResult first_result(const std::string& text, std::optional<Dim3> photo = {}) {
    Document document = open_code({.file_name = "own.cu", .text = text});
    if (photo) set_picture(document, std::make_shared<Image>(paint_landscape(photo->x, photo->y)));
    return emulator_pipeline().run(document);
}

std::string spec_given(const DocumentResult& result, const std::string& name) {
    return format_argument(result.resolved.spec.arguments.at(name));
}

TEST(FirstPicture, HasOnlyTheBlocksAndThreadsThatTheKernelTellsApart) {
    for (const auto& [index, launch] : std::map<std::string, std::string>{
             {"threadIdx.x", "<<<1, 8>>>"}, {"blockIdx.x", "<<<3, 1>>>"}, {"0", "<<<1, 1>>>"}}) {
        const DocumentResult result = first_result("__global__ void k(int* v) { v[" + index + "] += 2; }");
        EXPECT_EQ(chevrons(result.bound().launch()), launch);
        EXPECT_EQ(kinds_of(result), Kinds{});
    }
}

TEST(FirstPicture, TakesTheLaunchFromLinesInNoFunction) {
    const DocumentResult result = first_result(
        R"(__global__ void k(float* v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) v[i] = 1; }
int n = 100;
float* d;
cudaMalloc(&d, n * sizeof(float));
dim3 blocks((n + 31) / 32);
k<<<blocks, 32>>>(d, n);)");
    EXPECT_EQ(launch_line(result.bound()), "k<<<4, 32>>>(v, 100)");
    EXPECT_EQ(result.resolved.launch_origin, Origin::program);
}

TEST(FirstPicture, MakesSizesAgreeButKeepsASwappedWidth) {
    const auto program = [](const std::string& index) {
        return "__global__ void k(const float* a, float* b, int w, int h) { int x = blockIdx.x * 16 + threadIdx.x, y = "
               "blockIdx.y * 16 + threadIdx.y;\n"
               "if (x < w && y < h) b[y * w + x] = a[" +
               index + R"(]; }
int main() {
  int w, h, rows; scanf("%d %d %d", &w, &h, &rows);
  float *a, *b; cudaMalloc(&a, 4 * w * rows); cudaMalloc(&b, 4 * w * h); fill(a);
  k<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(a, b, w, h);
})";
    };
    const DocumentResult right = first_result(program("y * w + x"));
    EXPECT_FALSE(kinds_of(right).contains("out-of-bounds"));
    EXPECT_NE(spec_given(right, "w"), spec_given(right, "h"));
    EXPECT_TRUE(kinds_of(first_result(program("x * w + y + w * h"))).contains("out-of-bounds"));
}

TEST(FirstPicture, GivesATileWithNoGuardASizeThatFillsIt) {
    const DocumentResult result = first_result(
        "__global__ void k(int* d, int n) { __shared__ int s[64]; int t = threadIdx.x; s[t] = d[t]; __syncthreads(); "
        "d[t] = s[n - t - 1]; }");
    EXPECT_EQ(launch_line(result.bound()), "k<<<1, 64>>>(d, 64)");
    EXPECT_EQ(kinds_of(result), Kinds{});
}

ON_EACH_BACKEND(Pixels);

TEST_P(Pixels, ThatAreStoredAChannelAtATimeAreWrittenOnce) {
    const std::string source =
        "__global__ void k(unsigned char* p) { for (int c = 2; c >= 0; c--) p[3 * (threadIdx.x % 6) + c] = 9; }";
    const RunResult result = run(kernel_spec(source, {1}, {8}, {{"p", "u8[2,3,3]"}}));
    EXPECT_EQ(totals_of(result, "p").rewritten, 2);
    EXPECT_EQ(totals_of(result, "p").writes, 24);
}

TEST(FirstPicture, GuessesDataThatTheKernelCanWorkOn) {
    const DocumentResult letters = first_result(R"(__global__ void k(const char* text, int* bins) {
  char c = text[threadIdx.x]; if (c >= 'a' && c <= 'z') atomicAdd(&bins[(c - 'a') / 4], 1); })");
    EXPECT_EQ(values_of(letters, "bins"), (std::vector<double>{4, 4, 0, 0, 0, 0, 0, 0}));
    EXPECT_EQ(kinds_of(first_result(
                  "__global__ void k(const int* in, int* out) { out[threadIdx.x] = 60 / in[threadIdx.x]; }")),
              Kinds{});
}

TEST(FirstPicture, FollowsThePhoto) {
    const std::string plane =
        "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y; if (x >= w || y >= "
        "h) return; int i = y * w + x;";
    const std::string line = "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= numPixels) return;";
    struct Case {
        std::string parameters, body, in, out;
    };
    for (const auto& [parameters, body, in, out] :
         std::vector<Case>{{"unsigned char* out, unsigned char* in, int w, int h",
                            plane + "out[i] = in[3 * i] / 2 + in[3 * i + 2] / 2;", "u8[48,64,3]", "u8[48,64]"},
                           {"uchar4* in, uchar4* out, int w, int h, int blurSize", plane + "out[i] = in[i];",
                            "u8[48,64,4]", "u8[48,64,4]"},
                           {"unsigned char* in, unsigned char* out, int w, int h, int channels",
                            plane + "for (int c = 0; c < channels; c++) out[i * channels + c] = in[i * channels + c];",
                            "u8[48,64,3]", "u8[48,64,3]"},
                           {"const unsigned char* in, unsigned char* out, int numPixels",
                            line + "out[i] = in[4 * i + 1];", "u8[48,64,4]", "u8[48,64]"},
                           {"const float* in, float* out, int w, int h", plane + "out[i] = in[i] / 255;", "f32[48,64]",
                            "f32[48,64]"}}) {
        const DocumentResult result =
            first_result(fmt::format("__global__ void k({}) {{ {} }}", parameters, body), Dim3{64, 48});
        EXPECT_EQ(spec_given(result, "in"), in + "=picture") << parameters;
        EXPECT_EQ(spec_given(result, "out"), out + "=zeros") << parameters;
        EXPECT_EQ(totals_of(result, "out").written, 64 * 48) << parameters;
        EXPECT_EQ(totals_of(result, "out").rewritten, 0) << parameters;
        EXPECT_EQ(kinds_of(result), Kinds{}) << parameters;
    }
}

}  // namespace
}  // namespace warplens::testing
