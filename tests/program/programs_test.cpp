// Whole programs in different tutorials' styles, run with no options.
#include <numeric>
#include <sstream>

#include "base/files.h"
#include "compiler/source/device_code.h"
#include "core/inputs/notation.h"
#include "formats/exports.h"
#include "formats/scene_file.h"
#include "program/reading/launches.h"
#include "session/resolve/resolved_launch.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(Programs);

ResolvedLaunch resolve_file(const std::string& file) {
    return resolve_launch(open_target(file), emulator_launcher(), Strictness::strict);
}

ResolvedLaunch resolve(const std::string& name) {
    return resolve_file(test_data("programs/" + name + ".cu"));
}

ResolvedLaunch plan_of_text(const std::string& text) {
    return resolve_launch(open_code({.file_name = "own.cu", .text = text}), emulator_launcher(), Strictness::strict);
}

struct Expected {
    std::string program;
    LaunchConfig launch;
    std::string buffer;
    size_t element;
    double value;
};

const std::vector<Expected>& expected() {
    static const std::vector<Expected> all{
        {"managed_saxpy", {{4096}, {256}}, "y", 1000000, 6 + 1000000 % 7},
        {"ide_template", {{1}, {5}}, "result", 2, 67},
        {"book_dot", {{16}, {128}}, "partial", 15, 0.5 * 128 * (4 * (1920 + 63.5) + 6 * 2048)},
        {"slides_stencil", {{4}, {16}}, "out", 2, 15},
        {"struct_matrices", {{2, 1}, {4, 4}}, "C.elements", 31, 62},
        {"modern_template", {{4}, {32}}, "out", 99, 10001},
        {"random_histogram", {{20}, {256}}, "bins", 9, 500},
        {"constant_filter", {{1}, {12}, 48}, "result", 4, 16.5}};
    return all;
}

TEST_P(Programs, RunWithTheirOwnLaunchAndData) {
    for (const auto& [program, launch, buffer, element, value] : expected()) {
        SCOPED_TRACE(program);
        const ResolvedLaunch resolved = resolve(program);
        EXPECT_EQ(chevrons(resolved.spec.launch), chevrons(launch));
        EXPECT_EQ(resolved.launch_origin, Origin::program);
        EXPECT_MENTIONS(resolved.notes.at(0), "Host code is set aside: main");
        const RunResult result = run(resolved.spec);
        EXPECT_EQ(kinds_of(result), Kinds{});
        EXPECT_EQ(values_of(result, buffer).at(element), value) << joined(describe_origins(resolved), "\n");
    }
}

TEST_P(Programs, AnImageKernelGetsAPicture) {
    const ResolvedLaunch resolved = resolve("grey_image");
    EXPECT_EQ(format_argument(resolved.spec.arguments.at("rgb")), "u8[120,200,3]=picture");
    EXPECT_EQ(resolved.origins.at("rgb"), Origin::guessed_fill);
    EXPECT_MENTIONS(resolved.notes.at(1), "opencv2/opencv.hpp on line 2 of grey_image.cu is skipped unread");
    const RunResult result = run(resolved.spec);
    const std::vector<double> rgb = inputs_of(result, "rgb");
    EXPECT_EQ(result.bound().launch(), (LaunchConfig{{13, 8}, {16, 16}}));
    EXPECT_EQ(values_of(result, "grey")[7], static_cast<int>(rgb[21] + 2 * rgb[22] + rgb[23]) / 4);
}

TEST_P(Programs, HelloPrintsFromEveryThread) {
    const CheckReport report = run(resolve("hello").spec).report;
    ASSERT_EQ(report.output.size(), 6);
    EXPECT_EQ(report.output[5].text, "Block 1, thread 2 says hello.\n");
}

TEST_P(Programs, AnExportBuildsWithNvccAndGivesTheSameValues) {
    std::vector<LaunchSpec> scenes{resolve("struct_matrices").spec, resolve("modern_template").spec};
    if (on_gpu()) {
        for (const char* name : {"ide_template", "slides_stencil", "constant_filter", "grey_image", "book_dot"})
            scenes.push_back(resolve(name).spec);
        scenes.insert(scenes.end(),
                      {lesson_spec("stencil", "shared"), lesson_spec("brighten", "colour", {{"W", 40}, {"H", 30}})});
    }
    for (const LaunchSpec& spec : scenes) {
        SCOPED_TRACE(spec.code.file_name);
        const RunResult result = emulator_launcher().run(spec);
        const Scratch scratch;
        const Finished built =
            Process({"nvcc", "-std=c++20", "--fmad=false", scratch.write("program.cu", export_program(result.bound())),
                     on_gpu() ? "-w" : "-c", "-o", scratch / "program"})
                .wait();
        ASSERT_EQ(built.status, 0) << built.err;
        if (!on_gpu()) continue;
        const Finished ran = Process({scratch / "program", "all"}).wait();
        ASSERT_EQ(ran.status, 0) << ran.err;
        ASSERT_NE(trimmed(ran.out), "");
        for (const std::string_view line : split(trimmed(ran.out), '\n')) {
            std::istringstream numbers{std::string(split(line, '=').at(1))};
            EXPECT_EQ(std::vector<double>(std::istream_iterator<double>(numbers), {}),
                      values_of(result, std::string(split(line, ' ')[0])));
        }
    }
}

TEST(Guesses, CauseNoErrorsInCorrectKernels) {
    for (const std::string source :
         {"__global__ void k(float* a, float* b, float* c, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if "
          "(i < n) c[i] += a[i] * b[i]; }",
          "__global__ void k(const int* from, const int* in, int* out) { int i = blockIdx.x * blockDim.x + "
          "threadIdx.x; out[from[i]] = in[2 * i + 1]; }",
          "__global__ void k(float* A, float* B, float* C, int M, int N, int K) { int r = blockIdx.y * blockDim.y + "
          "threadIdx.y, c = blockIdx.x * blockDim.x + threadIdx.x;"
          "if (r < M && c < N) { float s = 0; for (int e = 0; e < K; e++) s += A[r * K + e] * B[e * N + c]; C[r * N + "
          "c] = s; } }",
          "template <class T> __global__ void k(T* p) { extern __shared__ int s[]; s[threadIdx.x] = 1; p[blockIdx.x * "
          "blockDim.x + threadIdx.x] = s[threadIdx.x]; }"}) {
        const ResolvedLaunch resolved = plan_of_text(source);
        EXPECT_EQ(kinds_of(emulator_launcher().run(resolved.spec)), Kinds{})
            << source << joined(describe_origins(resolved), "\n");
        EXPECT_EQ(resolved.launch_origin, Origin::guess);
        EXPECT_FALSE(resolved.origins.empty());
        for (const auto& [name, origin] : resolved.origins) EXPECT_EQ(origin, Origin::guess) << name;
    }
}

TEST(Guesses, FitLargeLaunchesTextAndPitchedRows) {
    for (const std::string source :
         {"__global__ void k(unsigned char* p) { p[4 * (blockIdx.x * 256 + threadIdx.x) + 3] = 1; }\n"
          "int main() { unsigned char* p; cudaMalloc(&p, bitmap.size()); k<<<400, 256>>>(p); }",
          "__global__ void k(const char* s, int* h) { atomicAdd(h + s[threadIdx.x] - 'a', 1); }\n"
          "int main() { char* s; int* h; cudaMalloc(&s, 64); cudaMalloc(&h, 104); load(s, h); k<<<1, 64>>>(s, h); }",
          "__global__ void k(float* p, size_t pitch) { ((float*)((char*)p + threadIdx.y * pitch))[threadIdx.x] = 1; }\n"
          "int main() { float* p; size_t pitch; cudaMallocPitch(&p, &pitch, 5 * sizeof(float), 3); k<<<1, dim3(5, "
          "3)>>>(p, pitch); }",
          "#define KERNEL(name, op) __global__ void name(float* a) { a[threadIdx.x] op 2; }\nKERNEL(twice, *=)\n"
          "int main() { float* a; cudaMalloc(&a, 160); cudaMemset(a, 0, 160); twice<<<1, 40>>>(a); }"}) {
        const ResolvedLaunch resolved = plan_of_text(source);
        EXPECT_EQ(kinds_of(emulator_launcher().run(resolved.spec)), Kinds{})
            << source << joined(describe_origins(resolved), "\n");
        EXPECT_EQ(resolved.launch_origin, Origin::program);
    }
    EXPECT_MENTIONS(refusal_of([] { plan_of_text("__global__ void k(int** rows) { rows[0][0] = 1; }"); }),
                    "rows holds pointers");
}

TEST(Guesses, CopeWithVeryLongNames) {
    const std::string name(200'000, 'w');
    for (const auto& [column, width] : {std::pair<std::string, std::string>{"x", name}, {name, "width"}}) {
        const ResolvedLaunch resolved = plan_of_text(
            fmt::format("__global__ void k(float* a) {{ const int {1} = 9;\n"
                        "int {0} = blockIdx.x * blockDim.x + threadIdx.x;\n"
                        "int y = blockIdx.y * blockDim.y + threadIdx.y;\nif (y < 2) a[y * {1} + {0}] = 1; }}",
                        column, width));
        EXPECT_GT(resolved.spec.launch.block.y, 1U);
    }
}

TEST(HostCode, CubsHeadersForTheHostDoNotStopAKernel) {
    const ResolvedLaunch resolved = plan_of_text(R"(#include <cub/cub.cuh>
#include <cub/device/device_reduce.cuh>
__global__ void k(int* out) {
  __shared__ cub::BlockReduce<int, 64>::TempStorage storage;
  int sum = cub::BlockReduce<int, 64>(storage).Sum((int)threadIdx.x);
  if (threadIdx.x == 0) { *out = sum; printf("%d", sum); }
}
int main() { int* d; cudaMalloc(&d, 4); k<<<1, 64>>>(d); })");
    const RunResult result = emulator_launcher().run(resolved.spec);
    EXPECT_EQ(kinds_of(result), Kinds{});
    EXPECT_EQ(result.report.output.at(0).text, "2016");
}

TEST(HostCode, AProgramsOwnBugsStillShowOnTheirOwnLines) {
    const auto result = [](const std::string& launch) {
        return emulator_launcher().run(plan_of_text("#include <vector>\nvoid unused() {\n}\n__global__ void k(int* p) "
                                                    "{\np[blockIdx.x * 4 + threadIdx.x] = 1; }\n"
                                                    "int main() { int h[10], *d; cudaMalloc(&d, 40); k<<<" +
                                                    launch + ">>>(d); cudaMemcpy(h, d, 40, cudaMemcpyDeviceToHost); }")
                                           .spec);
    };
    EXPECT_EQ(result("3, 4").report.findings.at(0).line(), 5);
    EXPECT_EQ(kinds_of(result("10 / 4, 4")), Kinds{"unwritten-output"});
    EXPECT_EQ(kinds_of(result("1, 2000")), Kinds{"invalid-launch"});
}

TEST(HostCode, MistakesAreNamed) {
    EXPECT_MENTIONS(refusal_of([] { plan_of_text("#include <stdio.h>\nint main() { puts(\"__global__\"); }"); }),
                    "has no kernel");
    EXPECT_MENTIONS(
        refusal_of(
            [] { plan_of_text("int twice(int v) { return 2 * v; }\n__global__ void k(int* p) { *p = twice(1); }"); }),
        "Line 2: twice belongs to the host");

    EXPECT_MENTIONS(refusal_of([] { plan_of_text(std::string(70000, '\n') + "__global__ void k() {}"); }),
                    "over the limit");
}

TEST(HostCode, EveryPrefixOfAProgramIsReadWithoutHarm) {
    size_t launches = 0;
    for (const char* name : {"ide_template", "struct_matrices", "modern_template", "constant_filter"}) {
        const std::string text = read_file(test_data("programs/" + std::string(name) + ".cu"));
        for (size_t length = 0; length < text.size(); length += 3) {
            for (const std::string& broken :
                 {text.substr(0, length), text.substr(0, length) + text.substr(std::min(length + 9, text.size()))}) {
                const Code code{.file_name = "own.cu", .text = broken};
                launches += host::read_program(code).launches.size();
                ASSERT_EQ(std::ranges::count(extract_device_code(code).code.text, '\n'),
                          std::ranges::count(broken, '\n') + 1);
            }
        }
    }
    EXPECT_GT(launches, 1000);
}

TEST(Includes, ReachNoFileOutsideTheSourcesFolder) {
    const Scratch scratch;
    const std::string secret = scratch.write("secret.h", "#error LEAKED\n");
    scratch.write("work/notes.txt", "#error LEAKED\n");
    std::filesystem::create_symlink(secret, scratch / "work/link.h");
    for (const std::string& include : std::vector<std::string>{
             "#include \"../secret.h\"", "#include \"" + secret + "\"", "#include <" + secret + ">",
             "#include \"link.h\"", "#include \"notes.txt\"", "#define H \"" + secret + "\"\n#include H",
             "#inc\\\nlude \"" + secret + "\"", "%:include \"" + secret + "\"", "#/**/include \"" + secret + "\"",
             "#include_next \"" + secret + "\"", "auto s = R\"(\" /*)\";\n#include \"" + secret + "\"\n//*/",
             "#include <cccl/../../../../../../../../.." + secret + ">"}) {
        const std::string file = scratch.write("work/k.cu", include + "\n__global__ void k() {}");
        EXPECT_EQ(refusal_of([&] { resolve_file(file); }).find("LEAKED"), std::string::npos) << include;
    }
    scratch.write("work/beside.h", "#error BESIDE\n");
    EXPECT_MENTIONS(
        refusal_of([&] { resolve_file(scratch.write("work/k.cu", "#include \"beside.h\"\n__global__ void k() {}")); }),
        "BESIDE");
}

TEST(SourceFiles, GiveTheSameResultHoweverTheyWereSaved) {
    const std::string clean =
        "// note\n__global__ void k(int* p) {\n    p[threadIdx.x] = 'a' - 1; printf(\"hi\"); }\nint main() { int* d; "
        "cudaMalloc(&d, 12); k<<<1, 4>>>(d); }\n";
    const auto replaced = [&](const std::string& old, const std::string& with) {
        std::string text = clean;
        for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size()))
            text.replace(at, old.size(), with);
        return text;
    };
    std::string little = "\xFF\xFE";
    std::string big = "\xFE\xFF";
    for (const char letter : clean) {
        little += {letter, '\0'};
        big += {'\0', letter};
    }
    const Scratch scratch;
    for (const std::string& saved :
         {replaced("\n", "\r\n"), replaced("\n", "\r"), "\xEF\xBB\xBF" + clean, little, big,
          replaced("note", "\xC7\xD1\xB1\xDB"), replaced("note", "caf\xE9"), replaced(" ", "\u00A0"),
          replaced("\"hi\"", "\u201Chi\u201D"), replaced("'a' -", "\u2018a\u2019 \u2013"),
          replaced("<<<1, 4>>>", " << <1, 4 >> > ")}) {
        const RunResult result = emulator_launcher().run(resolve_file(scratch.write("내 커널 (1).cu", saved)).spec);
        EXPECT_EQ(values_of(result, "p"), (std::vector<double>{96, 96, 96}));
        EXPECT_EQ(result.report.findings.at(0).line(), 3);
        EXPECT_EQ(result.report.output.at(0).text, "hi");
    }
    const std::string cp949 =
        "\xB0\xA2 \xBD\xBA\xB7\xB9\xB5\xE5\xB0\xA1 \xBF\xF8\xBC\xD2 \xC7\xCF\xB3\xAA\xB8\xA6 \xB8\xC3\xB4\xC2\xB4\xD9";
    EXPECT_MENTIONS(open_target(scratch.write("k.cu", replaced("note", cp949))).text(),
                    "각 스레드가 원소 하나를 맡는다");
    EXPECT_MENTIONS(open_target(scratch.write("k.cu", replaced("note", "\xC3\xCA\xB1\xE2\xC8\xAD"))).text(), "초기화");
    // Too few letters to tell the encoding by, but the code is the same in any: "커널" in CP949, and Windows-1252.
    for (const char* word : {"\xC4\xBF\xB3\xCE", "Jos\xE9", "it\x92s"})
        EXPECT_MENTIONS(open_target(scratch.write("k.cu", replaced("note", word))).text(), "__global__");
    for (const char* letter : {"µs", "è", "→", "년"})
        EXPECT_MENTIONS(open_target(scratch.write("k.cu", replaced("note", letter))).text(), letter);
    EXPECT_MENTIONS(refusal_of([&] { open_target(scratch.write("k.cu", big.substr(2))); }), "Save it as UTF-8");
    EXPECT_MENTIONS(refusal_of([&] {
                        open_target(scratch.write("k.cu", std::string("\x7F"
                                                                      "ELF\2\1\1\0"
                                                                      "abcdefgh",
                                                                      16)));
                    }),
                    "not a text file");
}

}  // namespace
}  // namespace warplens::testing
