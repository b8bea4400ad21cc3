// Programs as courses hand them out: with nvcc's command line, in a folder, for Visual Studio, or for an older CUDA.
#include "platform/paths.h"
#include "program/sources/nvcc_line.h"
#include "support/exec.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

TEST(NvccLine, HonoursDropsOrRefusesEachOption) {
    Words words{"exec",
                "nvcc",
                "-O3",
                "-std=c++20",
                "-arch",
                "sm_80",
                "a.cu",
                "-gencode",
                "arch=compute_70,code=sm_70",
                "-o",
                "a",
                "-lcublas",
                "-lpng",
                "-Xcompiler",
                "-Wall,-fopenmp",
                "-lineinfo",
                "--use_fast_math",
                "-fmad=false",
                "-DN=4",
                "--time-limit",
                "5",
                "-I",
                "include"};
    const auto takes_own_value = [](const std::string& word) { return word == "-I" || word == "--time-limit"; };
    ProgramSource source;
    apply_nvcc_options(take_nvcc_options(words, takes_own_value), source);
    EXPECT_EQ(words, (Words{"exec", "a.cu", "-DN=4", "--time-limit", "5", "-I", "include"}));
    EXPECT_EQ(source.flags, (Words{"-std=c++20", "-Xcompiler=-fopenmp", "--use_fast_math"}));
    EXPECT_EQ(source.libraries, Words{"-lpng"});
    EXPECT_TRUE(source.optimises_host);
    EXPECT_FALSE(source.fuses_products);

    for (const Words& line : std::vector<Words>{{"-ptx"}, {"-Xcompiler", "-m32"}, {"-std"}}) {
        Words refused = line;
        EXPECT_MENTIONS(refusal_of([&] { apply_nvcc_options(take_nvcc_options(refused, takes_own_value), source); }),
                        joined(line, " "));
    }
}

TEST_F(Exec, TakesAVisualStudioProjectFromItsFolder) {
    make_folder(scratch_ / "lab/inc/Sub");
    make_folder(scratch_ / "lab/x64");
    scratch_.write("lab/inc/Sub/Size.h", "#define SIZE 3\nint twice(int x);\n");
    scratch_.write("lab/x64/made.cpp", "int main() {}\n");
    scratch_.write("lab/twice.cpp", "int twice(int x) { return 2 * x; }\n");
    scratch_.write("lab/kernel.cu", R"(#include <Windows.h>
#include <conio.h>
#include "inc\sub\size.H"
__global__ void fill(int* v) { v[threadIdx.x] = 7; }
void main(int argc, char* argv[]) {
  DWORD start = GetTickCount();
  int* v; cudaMallocManaged(&v, SIZE * sizeof(int));
  fill<<<1, SIZE>>>(v); cudaDeviceSynchronize(); Sleep(2);
  char text[8]; sprintf_s(text, "%d", twice(v[2]));
  printf("%s %d\n", std::string(text).c_str(), GetTickCount() > start);
  cudaFree(v); system("pause"); _getch();
  return;
})");
    const Finished finished = Process(command({"lab"})).wait();
    EXPECT_EQ(finished.out, "14 1\n");
    EXPECT_EQ(finished.status, 0) << finished.err;
    EXPECT_EQ(finished.err.find("pause"), std::string::npos);

    scratch_.write("lab/other.cu", "int main() {}\n");
    EXPECT_MENTIONS(Process(command({"lab"})).wait().err, "holds several programs: kernel.cu and other.cu");
}

TEST_F(Exec, RunsWhatCuda13DroppedWithOneWarningAndKeepsItsLinesWhenOptimised) {
    const Finished finished = exec(R"(__global__ void put(int* v) { v[threadIdx.x] = 5; }
int main() {
  cudaDeviceProp about; cudaGetDeviceProperties(&about, 0);
  int* v; cudaMallocManaged(&v, 4); cudaMemPrefetchAsync(v, 4, 0);
  put<<<1, 1>>>(v);
  cudaThreadSynchronize();
  printf("%d %d\n", *v, about.clockRate > 0);
  cudaFree(v);
  cudaFree(v);
})",
                                   {"-O3"});
    EXPECT_EQ(finished.out, "5 1\n");
    const Json findings = report()["findings"];
    ASSERT_EQ(findings.size(), 2) << finished.err;
    EXPECT_EQ(findings[0]["kind"], "wrong-free");
    EXPECT_EQ(findings[0]["line"], 10);
    for (const char* replacement : {"cudaDeviceSynchronize", "cudaDevAttrClockRate", "cudaMemLocation"})
        EXPECT_MENTIONS(findings[1]["fix"].get<std::string>(), replacement);
}

TEST_F(Exec, RunsWarpCallsWithoutSyncAndNamesTheirReplacements) {
    const Finished finished = exec(
        R"(__global__ void k() { int next = __shfl_down((int)threadIdx.x, 1); if (__any(next) && threadIdx.x == 4) printf("%d\n", next); }
#include <cuda/std/functional>
int main() { k<<<1, 32>>>(); cudaDeviceSynchronize(); })");
    EXPECT_EQ(finished.out, "5\n");
    EXPECT_EQ(finished.status, 0);
    for (const char* replacement : {"__shfl_down_sync", "__any_sync"}) EXPECT_MENTIONS(finished.err, replacement);
}

TEST_F(Exec, LinksDeviceCodeAcrossFiles) {
    scratch_.write("part.cu", R"(#include <cstdio>
__constant__ int factor;
__device__ int table[2] = {7, 8};
static __device__ int own = 100;
__device__ int triangle(int n) { printf("part "); return own + n * (n + 1) / 2; })");
    const std::string main = R"(extern __constant__ int factor;
extern __device__ int table[2];
static __device__ int own = 20000;
__device__ int triangle(int n);
__global__ void k() { printf("%d\n", own + factor * triangle(table[1])); }
int main() { int three = 3; cudaMemcpyToSymbol(factor, &three, 4); k<<<1, 1>>>(); cudaDeviceSynchronize(); })";
    const Finished linked = exec(main, {"part.cu", "-rdc=true"});
    EXPECT_EQ(linked.out, "part 20408\n");
    EXPECT_EQ(linked.status, 0) << linked.err;
    EXPECT_EQ(Process(command({"."})).wait().out, linked.out);
    EXPECT_MENTIONS(
        exec("__device__ int triangle(int n);\n__global__ void k() { triangle(1); }\nint main() { k<<<1, 1>>>(); }",
             {"part.cu"})
            .err,
        "and -rdc=true");
}

TEST_F(Exec, RefusesALaunchFromTheDeviceWhenLinkedToo) {
    EXPECT_MENTIONS(
        exec("__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }\nint main() { b<<<1, 1>>>(); }",
             {"-rdc=true"})
            .err,
        "line 3: warplens does not support launches from the device");
}

TEST_F(Exec, LinksTheUsersOwnLibraryAndNoticesThatItHasChanged) {
    for (const std::string number : {"7", "8"}) {
        // The linker takes an object file under an archive's name too.
        const std::string part = scratch_.write("part.cpp", "int number() { return " + number + "; }\n");
        const std::filesystem::path nvcc = platform::find_nvcc().value();
        ASSERT_EQ(Process({"env", "PATH=" + nvcc.parent_path().string() + ":/usr/bin:/bin", nvcc, "-c", part, "-o",
                           scratch_ / "libmine.a"})
                      .wait()
                      .status,
                  0);
        EXPECT_EQ(exec("int number();\nint main() { printf(\"%d\", number()); }", {"-L.", "-lmine"}).out, number);
    }
}

TEST_F(Exec, GivesEachThreadItsDefaultStreamWhenAsked) {
    const std::string source = R"(__global__ void put(int* v, int n) { *v = n; }
int main() { int* v; cudaMalloc(&v, 4); cudaStream_t s; cudaStreamCreate(&s);
  put<<<1, 1, 0, s>>>(v, 1); put<<<1, 1>>>(v, 2); cudaFree(v); })";
    EXPECT_EQ(exec(source).status, 0);
    EXPECT_MENTIONS(exec(source, {"--default-stream", "per-thread"}).err, "stream-race");
}

TEST_F(Exec, LeavesOnlyDeepLoopsUncheckedWhenOptimisedAndSaysSo) {
    const auto program = [](const std::string& loops) {
        return "int main(int n, char**) { int* a = new int[8](); " + loops + "\na[k] += k; printf(\"%d\", a[1]); }";
    };
    const std::string deep = "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) for (int k = 0; k < 8 + n; k++)";
    EXPECT_MENTIONS(exec(program("for (int k = 0; k < 8 + n; k++)"), {"-O3"}).err, "main.cu:3: error: host-overrun");
    EXPECT_MENTIONS(exec(program(deep)).err, "main.cu:3: error: host-overrun");
    const Finished exempt = exec(
        "static void fill(int* a, int n) { " + deep + " a[k / 2] += k; }\n" + program("fill(a, n); int k = 7 + n;"),
        {"-O3"});
    EXPECT_MENTIONS(exempt.err, "were not checked in fill,");
    EXPECT_MENTIONS(exempt.err, "main.cu:4: error: host-overrun");
}

TEST_F(Exec, RepeatsALaunchInNewArraysOnlyWhereItsResultIsTheSame) {
    // In turn: a repeat, other input, an output that is only partly written, arrays that are one, and stored pointers.
    const Finished finished = exec(R"(#include <vector>
const int n = 1 << 18;
__global__ void twice(const int* in, int* out) { int i = blockIdx.x * 256 + threadIdx.x; if (i > 0) out[i] = 2 * in[i]; }
__global__ void point(int* in, int** out) { int i = blockIdx.x * 256 + threadIdx.x; out[i] = in + i; }
int* filled(int value) { std::vector<int> h(n, value); int* d; cudaMalloc(&d, 4 * n); cudaMemcpy(d, h.data(), 4 * n, cudaMemcpyDefault); return d; }
int main() {
  for (int round = 0; round < 5; round++) {
    int *in = filled(round < 2 ? 3 : 4), *out = round == 4 ? in : filled(round < 3 ? 7 : 9), two[2], **pointers, *last;
    twice<<<n / 256, 256>>>(in, out);
    cudaMemcpy(two, out, 8, cudaMemcpyDefault);
    cudaMalloc(&pointers, 8 * n);
    point<<<n / 256, 256>>>(in, pointers);
    cudaMemcpy(&last, pointers + 5, 8, cudaMemcpyDefault);
    printf("%d %d %d, ", two[0], two[1], int(last - in));
    cudaFree(pointers); cudaFree(in); if (out != in) cudaFree(out);
  }
})");
    EXPECT_EQ(finished.out, "7 6 5, 7 6 5, 7 8 5, 9 8 5, 4 8 5, ");
    EXPECT_EQ(report()["findings"], Json::array());
}

TEST_F(Exec, ARepeatedLaunchKeepsWhatItDoesNotWriteAndHidesNoFinding) {
    const Finished finished = exec(R"(const int n = 300000;
__global__ void set_x(int2* p) { p[blockIdx.x * 100 + threadIdx.x].x = 1; }
__global__ void set_y(int2* p, int y) { p[blockIdx.x * 100 + threadIdx.x].y = y; }
__global__ void order(int* a, int* b, long* out) { out[blockIdx.x * 100 + threadIdx.x] = a < b; }
__global__ void inspect(const int* v, int* bad) { if (v[blockIdx.x * 100 + threadIdx.x] < 0) atomicAdd(bad, 1); }
__global__ void raise(int* v, int count) { v[blockIdx.x * 256 + threadIdx.x] += count > 0; }
template <class T> T* cleared(int count) { T* d; cudaMalloc(&d, count * sizeof(T)); cudaMemset(d, 0, count * sizeof(T)); return d; }
template <class T> T fetched(T* d) { T value; cudaMemcpy(&value, d, sizeof value, cudaMemcpyDefault); return value; }
int main() {
  int2* p = cleared<int2>(n);
  for (int y = 1; y < 5; y++) { set_y<<<n / 100, 100>>>(p, y); set_x<<<n / 100, 100>>>(p); printf("%d ", fetched(p).y); }
  int *a = cleared<int>(n), *b = cleared<int>(n);
  for (int turn = 0; turn < 2; turn++) {
    long* out = cleared<long>(n); int* bad = cleared<int>(1);
    order<<<n / 100, 100>>>(turn ? a : b, turn ? b : a, out);
    inspect<<<n / 100, 100>>>(a, bad);
    printf("%ld %d ", fetched(out), fetched(bad));
  }
  raise<<<n / 256, 256>>>(a, n);
  raise<<<n / 256, 256>>>(b, n);
  printf("%d", fetched(a) + fetched(b + n - 1));
})");
    EXPECT_EQ(finished.out, "1 2 3 4 0 0 1 0 1");
    std::set<std::string> kinds;
    const Json findings = report()["findings"];
    for (const Json& finding : findings) kinds.insert(finding["kind"].get<std::string>());
    EXPECT_EQ(kinds, (Kinds{"leak", "short-grid"}));
}

TEST_F(Exec, NamesTheCauseOfALibraryCallThatGoesWrong) {
    const std::vector<std::array<std::string, 3>> cases{
        {"cublasSaxpy(h, 8, &one, x, 2, y, 1);", "out-of-bounds", "That needs 15 elements, and x has 8"},
        {"cublasSaxpy(h, 8, &one, x, 1, unset, 1); cudaMemcpy(on_host, unset, 4, cudaMemcpyDefault);",
         "input-not-copied", "reads unset[0]"},
        {"cublasSscal(h, 8, &one, on_host, 1);", "host-pointer-in-kernel", "is given on_host"},
        {"cublasSscal(h, 8, x, y, 1);", "device-pointer-on-host", "x"},
        {"cudaFree(x); cublasScopy(h, 8, x, 1, y, 1);", "use-after-free", "cublasScopy"},
        {"cublasSgemmStridedBatched(h, N, N, 2, 2, 1, &one, x, 2, 0, x, 1, 0, &one, y, 2, 4, 3);", "out-of-bounds",
         "the stride"},
        {"cublasGetVector(9, 4, x, 1, on_host, 1);", "copy-overrun", "36 bytes of x"},
        {"cublasSetStream(h, s); cublasSscal(h, 8, &one, y, 1); cudaMemset(y, 255, 32);", "stream-race", "cublasSscal"},
        {"curandGenerator_t g; curandCreateGenerator(&g, CURAND_RNG_PSEUDO_PHILOX4_32_10); curandGenerateUniform(g, x, "
         "9);",
         "out-of-bounds", "uses 9 elements of x"}};
    std::string source = R"(#include <cublas_v2.h>
#include <curand.h>
int main(int, char** words) {
  float *x, *y, *unset, one = 1, on_host[16] = {}; const cublasOperation_t N = CUBLAS_OP_N;
  cudaMalloc(&x, sizeof(float) * 8); cudaMalloc(&y, sizeof(float) * 8); cudaMalloc(&unset, sizeof(float) * 8);
  cudaMemset(x, 0, 32); cudaMemset(y, 0, 32); cudaDeviceSynchronize();
  cublasHandle_t h; cublasCreate(&h); cudaStream_t s; cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
)";
    for (size_t index = 0; index < cases.size(); ++index)
        source += fmt::format("if (atoi(words[1]) == {}) {{\n{}\n}}\n", index, cases[index][0]);
    for (size_t index = 0; index < cases.size(); ++index) {
        const Finished finished = exec(source + "}", {"--", std::to_string(index)});
        const Json first = report()["findings"].at(0);
        EXPECT_EQ((Json{first["kind"], first["line"]}), (Json{cases[index][1], 10 + 3 * index})) << finished.err;
        EXPECT_MENTIONS(first["message"].get<std::string>() + first["fix"].get<std::string>(), cases[index][2]);
    }
}

TEST(TensorCores, HaveTheirAccessesCheckedAndRecorded) {
    const auto launch = [](const std::string& body, u32 threads) {
        return emulator_launcher().run(
            kernel_spec("#include <mma.h>\nusing namespace nvcuda::wmma;\n__global__ void k(float* c) {\n"
                        "fragment<accumulator, 16, 16, 16, float> sums; fill_fragment(sums, float(threadIdx.x));\n" +
                            body + " }",
                        {1}, {threads}, {{"c", "f32[256]=zeros"}}));
    };
    const RunResult stored = launch("store_matrix_sync(c, sums, 16, mem_row_major);", 32);
    EXPECT_EQ(kinds_of(stored), Kinds{});
    EXPECT_EQ(values_of(stored, "c")[16 + 4], 6);
    const RunResult overrun = launch("store_matrix_sync(c, sums, 24, mem_row_major);", 32);
    ASSERT_TRUE(kinds_of(overrun).contains("out-of-bounds"));
    EXPECT_EQ(overrun.report.findings[0].line(), 5);
    EXPECT_TRUE(kinds_of(launch("store_matrix_sync(c, sums, 16, mem_row_major);", 64)).contains("race"));
    EXPECT_TRUE(
        kinds_of(launch("if (threadIdx.x < 16) store_matrix_sync(c, sums, 16, mem_row_major); __syncthreads();", 32))
            .contains("barrier-divergence"));
}

TEST(DeviceFunction, WithNoBodyIsCalledThat) {
    EXPECT_MENTIONS(refusal_of([] {
                        emulator_launcher().run(body_spec("out[t] = twice(t);", 1, 1, "__device__ int twice(int); "));
                    }),
                    "line 2 calls twice(int), a __device__ function whose body is not in this file");
}

}  // namespace
}  // namespace warplens::testing
