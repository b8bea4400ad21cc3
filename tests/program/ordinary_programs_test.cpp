// Programs and their files as people really have them.
#include "support/exec.h"

namespace warplens::testing {
namespace {

using OrdinaryProgram = Exec;

std::string in_utf16(std::string_view ascii) {
    std::string bytes = "\xFF\xFE";
    for (const char letter : ascii) bytes += letter == '\n' ? std::string("\r\0\n\0", 4) : std::string{letter, '\0'};
    return bytes;
}

constexpr const char* racing_kernel = "#pragma once\n__global__ void k(int* p) {\n  p[0] = threadIdx.x;\n}\n";
constexpr const char* launching_main =
    "\nint main() { int* p; cudaMallocManaged(&p, 4); k<<<1, 2>>>(p); cudaFree(p); }";

TEST_F(OrdinaryProgram, HasItsHeadersDecodedAndTidiedWhereverTheyLie) {
    scratch_.write("a.h", in_utf16("#pragma once\n#include \"lib/b.h\"\nconst int a = 1;\n"));
    scratch_.write("lib/b.h", "#pragma once\n#include \"../a.h\"\n#include \"../other/c.h\"\n");
    scratch_.write("other/c.h", "#pragma once\nconst\u00A0int c = \u20132;\n#include <d.h>\n");
    scratch_.write("elsewhere/d.h", in_utf16("const int d = 30;\n"));
    scratch_.write("far/e.h", "```cpp\nconst int e = 400;\n```\n");
    scratch_.write("lib/table.inc", "1.5f,\n2.5f,\n3.5f,\n4.5f\n");
    scratch_.write("lib/named.h", "const int f = 5000;\n");
    const Finished done = exec(fmt::format(R"(#include "a.h"
#include "lib/b.h"
#include "{}"
#define TEXT(x) #x
#include TEXT(lib/named.h)
const float table[] = {{
#include "lib/table.inc"
}};
int main() {{ printf("%d %g", a + c + d + e + f, table[2]); }})",
                                           scratch_ / "far/e.h"),
                               {"-I", "elsewhere"});
    EXPECT_EQ(done.out, "5429 3.5") << done.err;
}

TEST_F(OrdinaryProgram, HasFindingsAndErrorsInItsHeadersByAnyRoute) {
    scratch_.write("near.cuh", in_utf16(racing_kernel));
    EXPECT_MENTIONS(exec(std::string("#include \"near.cuh\"") + launching_main).err, "\nnear.cuh:3: error: race");
    scratch_.write("near.cuh", racing_kernel + std::string("// \0\n", 5));
    EXPECT_MENTIONS(exec(std::string("#include \"near.cuh\"") + launching_main).err, "\nnear.cuh:3: error: race");
    const std::string far = scratch_.write("lib/far.cuh", racing_kernel);
    EXPECT_MENTIONS(exec(fmt::format("#include \"{}\"{}", far, launching_main)).err, "\n" + far + ":3: error: race");
    set_up_ = "export CPATH=lib";
    EXPECT_MENTIONS(exec(std::string("#include <far.cuh>") + launching_main).err, "\nfar.cuh:3: error: race");
    scratch_.write("near.cuh", in_utf16("\nint wrong = missing;\n"));
    EXPECT_MENTIONS(exec("#include \"near.cuh\"").err, "\nnear.cuh(2): error");
}

TEST_F(OrdinaryProgram, MayBeANotebookOrAScene) {
    const auto cell = [](const std::string& text) { return Json{{"cell_type", "code"}, {"source", text}}; };
    const Json cells{cell(std::string("%%writefile k.cuh\n") + racing_kernel),
                     cell(std::string("%%writefile k.cu\n#include \"k.cuh\"") + launching_main)};
    const std::string notebook = scratch_.write("k.ipynb", Json{{"cells", cells}}.dump());
    ASSERT_EQ(run_warplens({"export", notebook, "-o", scratch_ / "Scene.TOML"}).err, "");
    for (const char* file : {"k.ipynb", "Scene.TOML"})
        EXPECT_MENTIONS(Process(command({file})).wait().err, "\nk.cuh:4: error: race");
    EXPECT_MENTIONS(Process(command({test_data("../assets/lessons/10-stencil.toml")})).wait().err, "is a lesson");
}

TEST_F(OrdinaryProgram, KeepsItsLinesWhateverItsFileIsCalled) {
    for (const auto& [name, shown] : {std::pair{"\xB0\xFA\xC1\xA6"
                                                "1.cu",
                                                "%B0%FA%C1%A61.cu"},
                                      {"과제\u00A0\"a\": $b\\.cu", "과제\u00A0\"a\": $b\\.cu"}}) {
        scratch_.write(name, std::string(racing_kernel) + launching_main);
        Process(command({name})).wait();
        const Json finding = report()["findings"].at(0);
        EXPECT_EQ((Json{finding["file"], finding["line"], finding["related_lines"]}),
                  (Json{shown, 3, Json::array({6})}));
    }
}

TEST_F(OrdinaryProgram, GetsOpenMpFromAHeader) {
    scratch_.write("common.h", "#include <omp.h>\n");
    EXPECT_EQ(exec(R"(#include "common.h"
int main() {
  int threads = 0;
#pragma omp parallel num_threads(3)
  if (omp_get_thread_num() == 0) threads = omp_get_num_threads();
  printf("%d", threads);
})")
                  .out,
              "3");
}

TEST_F(OrdinaryProgram, ThatForksFirstHasADeviceForEachProcess) {
    const std::string source = R"(#include <sys/wait.h>
#include <unistd.h>
__device__ int total;
__global__ void add(int* p, int step) { *p = total += step; }
int main(int argc, char**) {
  if (argc > 1) cudaFree(nullptr);
  const bool is_child = fork() == 0;
  int* p;
  if (cudaMallocManaged(&p, 4) != cudaSuccess) return 0 * printf("%s\n", cudaGetErrorName(cudaGetLastError()));
  for (int round = 0; round < 100; round++) { add<<<1, 1>>>(p, is_child ? 1 : 2); cudaDeviceSynchronize(); }
  if (!is_child) wait(nullptr);
  printf("%d\n", *p);
  return cudaFree(p) + cudaGetLastError();
})";
    const Finished done = exec(source);
    EXPECT_EQ(done.out, "100\n200\n");
    EXPECT_MENTIONS(done.err, "made 200 launches and printed 2 lines");
    EXPECT_MENTIONS(done.err, "No problems found.");
    // As on a GPU.
    EXPECT_EQ(exec(source, {"--", "late"}).out, "cudaErrorInitializationError\n200\n");
    EXPECT_EQ(report()["exit"], 0);
}

TEST_F(OrdinaryProgram, MayLeaveOrEndTheProcessesThatItForks) {
    const std::string source = R"(#include <csignal>
#include <sys/wait.h>
#include <unistd.h>
__global__ void k(int* p, int rounds) { for (volatile int i = 0; i < rounds; i = i + 1) p[threadIdx.x] = 1; }
void work(int threads, int rounds) { int* p; cudaMallocManaged(&p, 4); k<<<1, threads>>>(p, rounds); cudaFree(p); }
int main(int, char** argv) {
  const char kind = argv[1][0];
  const pid_t child = fork();
  if (child == 0 && kind == 'o') { usleep(300000); work(2, 1); return 0; }
  if (child == 0 && kind == 'p') pause();
  while (child == 0) work(1, 1000000);
  if (kind == 't' || kind == 'k') { usleep(500000); kill(child, kind == 't' ? SIGTERM : SIGKILL); wait(nullptr); work(1, 1); }
})";
    EXPECT_MENTIONS(exec(source, {"--", "overruns"}).err, "main.cu:5: error: out-of-bounds");
    EXPECT_MENTIONS(exec(source, {"--", "pauses"}).err, "did not wait for was ended");
    EXPECT_EQ(exec(source, {"--", "terminated"}).status, 0);
    // The kill may fall between two calls.
    const Finished killed = exec(source, {"--", "killed"});
    EXPECT_TRUE(killed.status == 0 || killed.err.find("killed in the middle of a call") != std::string::npos)
        << killed.err;
}

}  // namespace
}  // namespace warplens::testing
