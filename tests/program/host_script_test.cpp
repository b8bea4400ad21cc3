// What a host script says is what the model does: its sizes, its counts and its arguments.
#include "support/launches.h"
#include "timing/real_calls.h"

namespace warplens::testing {

namespace {

constexpr const char* twice =
    "__global__ void twice(int* data, int n) { if (threadIdx.x < n) data[threadIdx.x] *= 2; }";

struct Sizes {
    std::string host = "bytes";
    std::string device = "bytes";
    std::string copied_in = "bytes";
    std::string elements = "n";
    std::string copied_out = "bytes";
    std::string printed = "n";
};

std::string round_trip(const Sizes& sizes) {
    return fmt::format(R"(size_t bytes = n * sizeof(int);
h = (int*)malloc({});
fill(h, n);
cudaMalloc(&d, {});
cudaMemcpy(d, h, {}, cudaMemcpyHostToDevice);
twice<<<blocks, threads>>>(d, {});
cudaMemcpy(h, d, {}, cudaMemcpyDeviceToHost);
print(h, {});
cudaFree(d);
free(h);)",
                       sizes.host, sizes.device, sizes.copied_in, sizes.elements, sizes.copied_out, sizes.printed);
}

ProgramTrace run_script(Launcher& launcher, const std::string& text, const HostEdits& edits = {},
                        const LaunchSpec& spec = kernel_spec(twice, {1}, {8}, {{"data", "i32[8]=iota"}, {"n", "8"}})) {
    return run_host_script(launcher, {{.file_name = "test.host", .text = text}, edits, {{"n", 8}}}, spec);
}

std::string output_of(const ProgramTrace& trace) {
    std::string output;
    for (const HostStep& step : trace.steps) output += step.output;
    return output;
}

std::string first_problem(const ProgramTrace& trace) {
    return trace.problems.empty() ? "" : fmt::format("{}:{}", trace.problems[0].id, trace.problems[0].line);
}

ON_EACH_BACKEND(HostScripts);

TEST_P(HostScripts, ASecondCudaFreeReturnsAnErrorAndTheProgramGoesOn) {
    const ProgramTrace trace = run_script(
        launcher(),
        "cudaMalloc(&d, 32);\ncudaFree(d);\ncudaFree(d);\nh = (int*)malloc(8);\nfill(h, 2);\nprint(h, 2);\nfree(h);");
    EXPECT_EQ(first_problem(trace), "cuda-error:3");
    EXPECT_EQ(trace.steps.at(2).error, "cudaErrorInvalidValue");
    EXPECT_EQ(output_of(trace), "1 2 \n");
}

TEST_P(HostScripts, UseTheSizesThatTheyShow) {
    struct Case {
        Sizes sizes;
        const char* problem;
        const char* output;
    };
    for (const Case& it : std::vector<Case>{{{}, "", "2 4 6 8 10 12 14 16 \n"},
                                            {{.elements = "n / 2"}, "", "2 4 6 8 5 6 7 8 \n"},
                                            {{.elements = "n >> 1"}, "", "2 4 6 8 5 6 7 8 \n"},
                                            {{.copied_out = "2 * sizeof (*h)"}, "stale:8", "2 4 3 4 5 6 7 8 \n"},
                                            {{.printed = "3"}, "", "2 4 6 \n"},
                                            {{.copied_out = "n", .printed = "2"}, "", "2 4 \n"},
                                            {{.copied_out = "n"}, "stale:8", "2 4 3 4 5 6 7 8 \n"}}) {
        const ProgramTrace trace = run_script(launcher(), round_trip(it.sizes));
        EXPECT_EQ(first_problem(trace), it.problem);
        EXPECT_EQ(output_of(trace), it.output);
        EXPECT_EQ(trace.is_real(), on_gpu()) << trace.origin;
    }
}

TEST_P(HostScripts, WithTooLittleMemoryAreNeverRunForReal) {
    for (const auto& [sizes, problem] : std::vector<std::pair<Sizes, std::string>>{
             {{.host = "n"}, "crash:3"},
             {{.device = "n"}, "cuda-error:5"},
             {{.device = "n", .copied_in = "n", .copied_out = "n"}, "out-of-bounds:6"},
             {{.device = "2 * bytes", .copied_out = "2 * bytes"}, "crash:7"},
             {{.printed = "n + 1"}, "crash:8"}}) {
        const ProgramTrace trace = run_script(launcher(), round_trip(sizes));
        EXPECT_EQ(first_problem(trace), problem);
        EXPECT_FALSE(trace.is_real());
    }
}

TEST(HostScript, FollowsGarbageThroughAKernel) {
    const ProgramTrace partial = run_script(emulator_launcher(), round_trip({.copied_in = "n"}));
    EXPECT_EQ(output_of(partial), "2 4 ? ? ? ? ? ? \n");
    EXPECT_MENTIONS(partial.problems.at(0).cause, "is given n = 8. That is the number of elements in d");

    const LaunchSpec overwrites = kernel_spec("__global__ void twice(int* data, int n) { data[threadIdx.x] = n; }", {1},
                                              {8}, {{"data", "i32[8]"}, {"n", "8"}});
    const ProgramTrace sound = run_script(emulator_launcher(), round_trip({}), {.left_out = {5}}, overwrites);
    EXPECT_EQ(first_problem(sound), "");
    EXPECT_EQ(output_of(sound), "8 8 8 8 8 8 8 8 \n");
}

struct Mistake {
    const char* name;
    int left_out;
    const char* problem;
    const char* words;
};

class LeftOutLine : public ::testing::TestWithParam<Mistake> {};

TEST_P(LeftOutLine, IsExplainedInTheWordsOfAWholeProgram) {
    const ProgramTrace trace = run_script(emulator_launcher(), round_trip({}), {.left_out = {GetParam().left_out}});
    EXPECT_EQ(first_problem(trace), GetParam().problem);
    EXPECT_MENTIONS(trace.problems.at(0).with_cause(), GetParam().words);
}

INSTANTIATE_TEST_SUITE_P(
    HostScript, LeftOutLine,
    ::testing::Values(Mistake{"Malloc", 2, "crash:3", "writes through a null or unset pointer"},
                      Mistake{"Fill", 3, "garbage:8", "copies h there, but the host has not filled that"},
                      Mistake{"CudaMalloc", 4, "cuda-error:5", "uses d, which is a null pointer"},
                      Mistake{"CopyIn", 5, "garbage:8", "No copy, memset or earlier launch has put anything in d"},
                      Mistake{"CopyBack", 7, "stale:8", "no kernel or copy reads them"},
                      Mistake{"Free", 10, "leak:2", "The program never frees h."}),
    [](const auto& it) { return it.param.name; });

struct Spread {
    const char* name;
    const char* statement;
    const char* copied_in;
    const char* output;
};

class Garbage : public ::testing::TestWithParam<Spread> {};

TEST_P(Garbage, IsPrintedWhereverItMayHaveGone) {
    const LaunchSpec spec = kernel_spec(
        fmt::format("__global__ void twice(int* data, int n) {{ int t = threadIdx.x; {} }}", GetParam().statement), {1},
        {8}, {{"data", "i32[8]=iota"}, {"n", "8"}});
    const ProgramTrace trace =
        run_script(emulator_launcher(), round_trip({.copied_in = GetParam().copied_in}), {}, spec);
    EXPECT_EQ(first_problem(trace), "garbage:8");
    EXPECT_EQ(output_of(trace), GetParam().output);
}

INSTANTIATE_TEST_SUITE_P(
    HostScript, Garbage,
    ::testing::Values(
        Spread{"InAPartOfAnInt", "data[t] *= 2;", "30", "2 4 6 8 10 12 14 ? \n"},
        Spread{"InAPartOfAVector", "if (t == 0) ((int4*)data)[0] = ((int4*)data)[1];", "24", "5 6 ? ? 5 6 ? ? \n"},
        Spread{"ThroughAnAtomic", "if (t == 7) atomicAdd(data, data[t]);", "28", "? 2 3 4 5 6 7 ? \n"},
        Spread{"ThroughABranch", "if (data[t] > 2) data[t] = 1; else data[t] = 0;", "16", "0 0 1 1 ? ? ? ? \n"},
        Spread{"PastASkippedStore", "if (t < 2) data[t] = 9; if (t == 2 && data[7] > 0) data[t] = 1;", "16",
               "9 9 ? ? ? ? ? ? \n"}),
    [](const auto& it) { return it.param.name; });

TEST(HostScript, PrintingTooEarlyDoesNotWait) {
    const ProgramTrace trace =
        run_script(emulator_launcher(),
                   "cudaMallocManaged(&m, 32);\nfill(m, n);\ntwice<<<1, 8>>>(m, n);\n"
                   "print(m, 2);\nprint(m, 2);\ncudaDeviceSynchronize();\nprint(m, 2);\ncudaFree(m);");
    EXPECT_EQ(output_of(trace), "1 2 \n1 2 \n2 4 \n");
    EXPECT_EQ(first_problem(trace), "stale:4");
}

TEST(HostScript, MayGiveANameOtherMemory) {
    EXPECT_EQ(first_problem(run_script(
                  emulator_launcher(),
                  "m = (int*)malloc(8);\nfree(m);\ncudaMallocManaged(&m, 32);\nfill(m, n);\ntwice<<<1, 8>>>(m, n);\n"
                  "cudaDeviceSynchronize();\nprint(m, 2);\ncudaFree(m);")),
              "");
}

TEST(HostScript, DeclaresSeveralNumbersOnALine) {
    const std::string script = "int one = 1, few = one + n / 4;\n" + round_trip({.printed = "few"});
    EXPECT_EQ(output_of(run_script(emulator_launcher(), script)), "2 4 6 \n");
}

TEST(HostScript, SaysWhenTheLessonsValueStandsIn) {
    const ProgramTrace trace = run_script(emulator_launcher(), round_trip({.copied_in = "size_for(n, 4)"}));
    EXPECT_MENTIONS(trace.origin.str(), "On line 5, the lesson's value stands in for size_for ( n , 4 )");
    EXPECT_EQ(output_of(trace), "2 4 6 8 10 12 14 16 \n");
    EXPECT_EQ(run_script(emulator_launcher(), round_trip({})).origin.str().find("stands in"), std::string::npos);
}

TEST(HostScript, RefusesAKernelThatKeepsStateOutsideItsArrays) {
    const LaunchSpec spec =
        kernel_spec("__device__ int next;\n__global__ void twice(int* data, int n) { data[atomicAdd(&next, 1)] = n; }",
                    {1}, {8}, {{"data", "i32[8]"}, {"n", "8"}});
    EXPECT_MENTIONS(refusal_of([&] { run_script(emulator_launcher(), round_trip({}), {}, spec); }), "such as next");
}

TEST(HostScript, MayPassOneArrayTwice) {
    const LaunchSpec spec =
        kernel_spec("__global__ void k(int* to, const int* from) { to[threadIdx.x] = from[7 - threadIdx.x]; }", {1},
                    {8}, {{"to", "i32[8]"}, {"from", "i32[8]=iota"}});
    const std::string start = "cudaMallocManaged(&a, bytes);\ncudaMallocManaged(&b, bytes);\nfill(a, n);\n";
    const std::string end = "cudaFree(a);\ncudaFree(b);\n";
    EXPECT_EQ(first_problem(run_script(emulator_launcher(), start + "k<<<1, 8>>>(b, a);\n" + end, {}, spec)), "");
    EXPECT_EQ(first_problem(run_script(emulator_launcher(), start + "k<<<1, 8>>>(a, a);\n" + end, {}, spec)), "race:4");
}

TEST(HostScript, SaysThatDataCameBackOnlyIfItDid) {
    const auto sentence = [](const Sizes& sizes, const std::set<int>& left_out) {
        return summarise_copies(run_script(emulator_launcher(), round_trip(sizes), {left_out}));
    };
    EXPECT_MENTIONS(sentence({}, {}), "goes to the device and comes back");
    EXPECT_MENTIONS(sentence({}, {5, 6, 7}), "Nothing is copied");
    EXPECT_MENTIONS(sentence({}, {5, 7, 8}), "Nothing is copied");
    EXPECT_MENTIONS(sentence({}, {7, 8}), "32 bytes to the device and 0 bytes back");
    EXPECT_MENTIONS(sentence({}, {5, 8}), "0 bytes to the device and 32 bytes back");
    EXPECT_MENTIONS(sentence({.copied_out = "n"}, {8}), "32 bytes to the device and 8 bytes back");
}

}  // namespace

}  // namespace warplens::testing
