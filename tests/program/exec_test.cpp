// What `warplens exec` does around a program: its files, its input, its refusals and its limits.

#include <csignal>
#include <thread>

#include "support/exec.h"

namespace warplens::testing {
namespace {

namespace fs = std::filesystem;

TEST_F(Exec, APointerThatWasNeverSetGivesOneFinding) {
    const auto program = [](const std::string& allocation) {
        return R"(__global__ void twice(float* d) { d[threadIdx.x] *= 2; }
void make(float* p) { cudaMalloc(&p, 32); }
int main() {
  float h[8] = {}, *d = nullptr;
  )" + allocation +
               R"(;
  cudaMemcpy(d, h, 32, cudaMemcpyHostToDevice);
  twice<<<1, 8>>>(d);
  cudaMemcpy(h, d, 32, cudaMemcpyDeviceToHost);
})";
    };
    EXPECT_MENTIONS(exec(program("make(d)")).err, "only that function's copy is set");
    EXPECT_EQ(report()["findings"].size(), 1);
    EXPECT_MENTIONS(exec(program("cudaMalloc((void**)d, 32)")).err, "so it takes its address: &d.");
    EXPECT_EQ(report()["findings"].size(), 1);
    // An unset pointer need not be null, and then the call crashes.
    EXPECT_MENTIONS(exec(program("d = (float*)64; cudaMalloc((void**)d, 32)")).err, "so it takes its address: &d.");
    EXPECT_MENTIONS(exec(program("cudaMalloc(&d, 4); d = (float*)64; cudaMallocManaged((void**)d, 32)")).err,
                    "cudaMallocManaged sets the pointer, so it takes its address: &d.");
}

TEST_F(Exec, AGridTooSmallForAnUpdateInPlaceIsAWarning) {
    const std::string source = R"(#include <cstdlib>
__global__ void twice(float* d, int first, int n) {
  int i = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) d[i] *= 2;
}
__global__ void fold(float* d, int n) { d[threadIdx.x] += d[n - 1 - threadIdx.x]; }
int main(int, char** argv) {
  const int n = 500;
  float h[n] = {1}, *d;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  for (char* call = argv[1]; *call; call++) {
    if (*call == 's') twice<<<n / 256, 256>>>(d, 0, n);
    if (*call == 'r') twice<<<1, 256>>>(d, 256, n);
    if (*call == 'w') twice<<<2, 256>>>(d, 0, n);
    if (*call == 'p') twice<<<1, 256>>>(d, 0, 256);
    if (*call == 'f') fold<<<1, n / 2>>>(d, n);
  }
  cudaMemcpy(h, d, atoi(argv[2]) * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d);
})";
    // A letter for each launch: the short grid, the rest, the whole, a part that is asked for, and a fold.
    for (const char* launches : {"s", "ss", "ws"}) {
        const Finished done = exec(source, {"--", launches, "500"});
        EXPECT_EQ(done.status, 0);
        EXPECT_MENTIONS(done.err, "main.cu:14: warning: short-grid");
        EXPECT_MENTIONS(done.err, "256 threads for the 500 elements of d. From d[256] on");
        EXPECT_EQ(report()["findings"].size(), 1) << launches;
    }
    for (const char* launches : {"sr", "rs", "sw", "p", "f"})
        EXPECT_MENTIONS(exec(source, {"--", launches, "500"}).err, "No problems found") << launches;
    EXPECT_MENTIONS(exec(source, {"--", "s", "256"}).err, "No problems found");
}

TEST_F(Exec, TakesFilesHeadersArgumentsAndInput) {
    make_folder(scratch_ / "my lib/detail");
    scratch_.write("my lib/scale.h", "#include \"detail/factor.h\"\nvoid scale(int* p, int n);\n");
    scratch_.write("my lib/detail/factor.h", "constexpr int factor = 3 * EXTRA;\n");
    scratch_.write("scale.cu",
                   "#include <scale.h>\n__global__ void k(int* p) { p[threadIdx.x] *= factor; }\n"
                   "void scale(int* p, int n) { k<<<1, n + 1>>>(p); }\n");
    scratch_.write("input", "5\n");
    scratch_.write("data.txt", "7\n");
    const std::string source = R"(#include "scale.h"
int main(int, char** argv) {
  int* p; cudaMallocManaged(&p, 8);
  scanf("%d", &p[0]); fscanf(fopen("data.txt", "r"), "%d", &p[1]);
  scale(p, 2); cudaDeviceSynchronize();
  fprintf(fopen(argv[1], "w"), "%d %d", p[0], p[1]);
  cudaFree(p);
})";
    const Words arguments{"scale.cu", "-I", "my lib", "--define", "EXTRA=2", "--", "--the result"};
    const Finished done = exec(source, arguments);
    EXPECT_EQ(read_file(scratch_ / "--the result"), "30 42");
    EXPECT_EQ(done.status, 1);
    EXPECT_MENTIONS(done.err, "scale.cu:2: error: out-of-bounds");
    EXPECT_EQ(report()["exit"], 0);
    Json launches = report()["launches"];
    EXPECT_TRUE(launches[0]["estimate"].is_object());
    launches[0].erase("estimate");
    launches[0].erase("measured_ms");
    EXPECT_EQ(launches, Json::parse(R"([{"kernel": "k", "file": "scale.cu", "line": 3, "grid": [1, 1, 1],
                                         "block": [3, 1, 1], "shared_bytes": 0, "checked_blocks": null}])"));

    scratch_.write("my lib/detail/factor.h", "constexpr int factor = EXTRA;\n");
    exec(source, arguments);
    EXPECT_EQ(read_file(scratch_ / "--the result"), "10 14") << "a changed header must be compiled again";
}

TEST_F(Exec, AdviceNamesTheLikeliestCause) {
    const std::string before = R"(#include <vector>
struct Body { float x, y, z, w; };
__device__ int table[4];
__global__ void move(Body* p) { p[threadIdx.x].w = 1; }
__global__ void twice(int* p) { p[threadIdx.x] *= 2; }
void release(int* p) { cudaFree(p); }
int main(int, char** argv) { int *d, *h = new int[64](), mistake; scanf("%d", &mistake); cudaMalloc(&d, 256);
)";
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"mistake = argv[1][0];", "give them after --"},
        {R"(FILE* file = fopen("none", "r"); fscanf(file, "%d", h);)", "fopen returns a null pointer"},
        {"cudaMemcpy(d, h, sizeof(h), cudaMemcpyHostToDevice); twice<<<1, 64>>>(d);\ncudaMemcpy(h, d, 256, "
         "cudaMemcpyDeviceToHost);",
         "The sizeof of a pointer is 8"},
        {"Body* b; cudaMalloc(&b, 8 * sizeof(Body*)); move<<<1, 8>>>(b);", "leave out the *"},
        {"std::vector<int> v(64); cudaMemcpy(d, &v, 256, cudaMemcpyHostToDevice);", "Pass a vector's data()"},
        {"twice<<<1, 4>>>(table);", "cudaGetSymbolAddress"},
        {"release(h);", "The program came there from line"},
        {"cudaEvent_t a, b; float ms; cudaEventCreate(&a); cudaEventCreate(&b); cudaEventRecord(a); cudaMemset(d, 0, "
         "256); twice<<<1, 64>>>(d); cudaEventRecord(b); cudaEventElapsedTime(&ms, a, b);",
         "Call cudaEventSynchronize"}};
    // One program holds them all, so that it is compiled once.
    std::string source = before;
    for (size_t index = 0; index < mistakes.size(); ++index)
        source += fmt::format("if (mistake == {}) {{ {} }}\n", index, mistakes[index].first);
    for (size_t index = 0; index < mistakes.size(); ++index) {
        scratch_.write("input", std::to_string(index));
        exec(source + "}");
        EXPECT_MENTIONS(report()["findings"].at(0).dump(), mistakes[index].second);
    }
}

TEST_F(Exec, TellsCallsOnOneLineApartAndNeedsNoHeaderForPrintf) {
    scratch_.write("main.cu", R"(int main() { int *a, *b, h[9] = {}; printf("hi");
  cudaMalloc(&a, 36); cudaMalloc(&b, 8);
  cudaMemcpy(a, h, 36, cudaMemcpyHostToDevice); cudaMemcpy(b, h, 36, cudaMemcpyHostToDevice); })");
    EXPECT_EQ(Process(command({"main.cu"})).wait().out, "hi");
    EXPECT_EQ(report()["findings"].at(0)["array"], "b");
}

/// The block that the first argument names races, and the second's overruns.
constexpr const char* long_launch = R"(#include <cstdlib>
__global__ void sum(const int* in, int* out, int racing, int overrunning) {
  __shared__ int s;
  int total = 0;
  for (int k = 0; k < 4500; k++) total += in[k % 8];
  if (blockIdx.x == racing) s = threadIdx.x;
  out[blockIdx.x * 32 + threadIdx.x + (blockIdx.x == overrunning ? 99999 : 0)] = total;
}
int main(int, char** argv) {
  int *in, *out; cudaMallocManaged(&in, 32); cudaMallocManaged(&out, 128000);
  for (int k = 0; k < 8; k++) in[k] = 2;
  sum<<<1000, 32>>>(in, out, atoi(argv[1]), atoi(argv[2])); cudaDeviceSynchronize();
  printf("%d", out[12345]); cudaFree(in); cudaFree(out);
})";

TEST_F(Exec, ChecksASampleOfALongLaunchAndSaysWhich) {
    const Finished sampled = exec(long_launch, {"--", "333", "-1"});
    EXPECT_EQ(std::pair(sampled.status, sampled.out), std::pair(0, std::string("9000")));
    EXPECT_MENTIONS(sampled.err, "(on line 13, 13 of 1,000 blocks)");
    EXPECT_MENTIONS(sampled.err, "--check-all");
    const std::vector<int> blocks = report()["launches"][0]["checked_blocks"];
    EXPECT_EQ((std::vector{blocks.front(), blocks.back()}), (std::vector{0, 999}));
    EXPECT_TRUE(report()["unchecked"].is_string());

    EXPECT_MENTIONS(exec(long_launch, {"--", "999", "-1"}).err, "error: race");
    EXPECT_MENTIONS(exec(long_launch, {"--", "-1", "333"}).err, "error: out-of-bounds");
    EXPECT_MENTIONS(exec(long_launch, {"--check-all", "--", "333", "-1"}).err, "error: race");
    EXPECT_EQ(report()["unchecked"], nullptr);
}

TEST_F(Exec, PastItsBudgetChecksSomeLaunchesAndTheLast) {
    // Under a sanitizer, spending the budget takes longer than the usual time limit.
    const Finished done = exec(R"(__global__ void step(int* p, int rounds, bool races) {
  __shared__ int s;
  int one = 0;
  for (int k = 0; k < rounds; k++) one = p[1];
  if (races) s = threadIdx.x;
  if (threadIdx.x == 0) p[0] += 1 + one * 0;
}
__global__ void spend(const int* p) { for (int k = 0; k < 9000000; k++) if (*p < 0) break; }
int main() { int* p; cudaMallocManaged(&p, 8); p[0] = p[1] = 0;
  for (int launch = 0; launch < 4; launch++) spend<<<1, 1 + launch>>>(p);
  for (int launch = 0; launch < 100; launch++) step<<<1, 32>>>(p, 1, launch == 99);
  cudaDeviceSynchronize(); printf("%d", p[0]); cudaFree(p); })",
                               {"--time-limit", "600"});
    ASSERT_EQ(done.out, "100");
    EXPECT_MENTIONS(done.err, "main.cu:6: error: race");
    EXPECT_MENTIONS(done.err, "of the 104 launches");
    const Json launches = report()["launches"];
    const auto skipped =
        std::ranges::count(launches, Json::array(), [](const Json& it) { return it["checked_blocks"]; });
    EXPECT_GT(skipped, 80);
    EXPECT_LT(skipped, 98);
    EXPECT_EQ((Json{launches[4]["checked_blocks"], launches.back()["checked_blocks"]}), (Json{nullptr, nullptr}));
}

TEST_F(Exec, RefusesByNameAndLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"int main() {\ncudaGraph_t graph; cudaGraphCreate(&graph, 0); }",
         "main.cu:3: warplens does not support graphs"},
        {"#include <cublas_v2.h>\nint main() { cublasStrsm(0, {}, {}, {}, {}, 0, 0, 0, 0, 0, 0, 0); }",
         "main.cu:3: warplens does not support this part of cuBLAS (cublasStrsm)"},
        {"__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }\nint main() {}",
         "main.cu:3: warplens does not support launches from the device"},
        {"__global__ void k() {}\nint main() { cudaLaunchCooperativeKernel((void*)k, 1, 1, nullptr); }",
         "main.cu:3: warplens does not support grid-wide synchronisation"},
        {"#include <cooperative_groups.h>\n__global__ void k() { cooperative_groups::this_grid().sync(); }\nint main() "
         "{ k<<<2, 1>>>(); }",
         "line 3: warplens does not support grid-wide synchronisation"},
        {"void elsewhere();\nint main() { elsewhere(); }", "elsewhere(), which none of its files defines"},
        {"__global__ void k() {}", "has no main function"},
        {"texture<float> table;\nint main() {}", "main.cu:2: warplens does not support texture references"},
        {"int main() {\nreturn missing; }", "main.cu(3): error"}};
    for (const auto& [source, message] : cases) {
        const Finished done = exec(source);
        EXPECT_EQ(done.status, 2) << source;
        EXPECT_MENTIONS(done.err, message);
    }
}

TEST_F(Exec, SaysWhatToInstallWithNoNvcc) {
    const Finished done =
        run_warplens({"exec", scratch_.write("main.cu", "int main() {}")}, {"WARPLENS_NVCC=" + scratch_ / "none"});
    EXPECT_EQ(done.status, 2);
    EXPECT_MENTIONS(done.err, "Install the CUDA Toolkit 12 or 13");
    EXPECT_MENTIONS(done.err, "A kernel alone runs without it");
}

/// Prints the number of a second process that it has started.
constexpr const char* endless = R"(#include <unistd.h>
__global__ void k() {}
int main() {
  k<<<2, 3>>>();
  if (int child = fork()) printf("%d\n", child);
  while (true) pause();
})";

TEST_F(Exec, StopsAnEndlessProgramAndKeepsItsTrace) {
    const Finished done = exec(endless, {"--time-limit", "2"});
    EXPECT_EQ(done.status, 1);
    EXPECT_MENTIONS(done.err, "it ran for over 2 seconds");
    EXPECT_EQ(report()["exit"], nullptr);
    EXPECT_EQ(report()["launches"].size(), 1);
    expect_nothing_left(done.out);
}

TEST_F(Exec, AnInterruptCancelsIt) {
    scratch_.write("main.cu", std::string("#include <cstdio>\n") + endless);
    Process running(command({"main.cu"}));
    while (running.is_running() && running.out().empty()) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    running.signal(SIGINT);
    const Finished done = running.wait();
    EXPECT_MENTIONS(done.err, "it was cancelled");
    EXPECT_EQ(report()["launches"].size(), 1);
    expect_nothing_left(done.out);
}

TEST_F(Exec, StopsAFloodOfOutput) {
    const Finished done = exec("int main() { while (true) printf(\"%60000d\\n\", 1); }");
    EXPECT_MENTIONS(done.err, "it printed over 64 MiB");
    EXPECT_LE(done.out.size(), 64U << 20);
}

TEST_F(Exec, SurvivesAProgramThatSendsNonsense) {
    const Finished done = exec(R"(#include <unistd.h>
#include <cstring>
int main() { static char noise[9000]; memset(noise, 0xEE, sizeof noise); write(3, noise, sizeof noise); pause(); })");
    EXPECT_EQ(done.status, 1);
    EXPECT_MENTIONS(done.err, "its calls no longer make sense");
}

TEST_F(Exec, NoOtherCommandRunsHostCode) {
    const std::string source = fmt::format(R"(__global__ void k(int* p) {{ p[threadIdx.x] = 1; }}
struct Early {{ Early() {{ fopen("{}", "w"); }} }} early;
int main() {{}})",
                                           scratch_ / "ran");
    const std::string file = scratch_.write("other.cu", "#include <cstdio>\n" + source);
    EXPECT_EQ(run_warplens({"run", file}).status, 0);
    EXPECT_EQ(run_warplens({"export", file, "-o", scratch_ / "scene.toml"}).status, 0);
    EXPECT_EQ(run_warplens({"run", scratch_ / "scene.toml"}).status, 0);
    run_warplens({"check", "first-index", file});
    EXPECT_FALSE(fs::exists(scratch_ / "ran"));
    exec(source);
    EXPECT_TRUE(fs::exists(scratch_ / "ran"));
}

}  // namespace
}  // namespace warplens::testing
