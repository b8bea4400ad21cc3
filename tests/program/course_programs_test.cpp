// Programs as courses hand them out: with nvcc's command line, in a folder, for Visual Studio, or for an older CUDA.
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
    ProgramSource source;
    apply_nvcc_options(take_nvcc_options(words), source);
    EXPECT_EQ(words, (Words{"exec", "a.cu", "-DN=4", "--time-limit", "5", "-I", "include"}));
    EXPECT_EQ(source.flags, (Words{"-std=c++20", "-Xcompiler=-fopenmp", "--use_fast_math"}));
    EXPECT_EQ(source.libraries, Words{"-lpng"});
    EXPECT_TRUE(source.optimises_host);
    EXPECT_FALSE(source.fuses_products);

    for (const Words& line : std::vector<Words>{{"-ptx"}, {"-Xcompiler", "-m32"}, {"-std"}}) {
        Words refused = line;
        EXPECT_MENTIONS(refusal_of([&] { apply_nvcc_options(take_nvcc_options(refused), source); }), joined(line, " "));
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

    EXPECT_MENTIONS(exec("__global__ void k(int* v) { *v = __shfl_down(*v, 1); }\nint main() {}").err,
                    "Use __shfl_down_sync");
}

TEST(DeviceFunction, WithNoBodyIsCalledThat) {
    EXPECT_MENTIONS(refusal_of([] {
                        emulator_launcher().run(body_spec("out[t] = twice(t);", 1, 1, "__device__ int twice(int); "));
                    }),
                    "line 2 calls twice(int), a __device__ function whose body is not in this file");
}

}  // namespace
}  // namespace warplens::testing
