// Launches of which only some blocks are checked.
#include <nlohmann/json.hpp>

#include "backends/emulator/runs/block_sample.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

using Json = nlohmann::json;

TEST(Samples, HoldTheEndsAndEdgesAndFollowTheSeed) {
    const std::vector<u32> blocks = emulator::sample_of({100, 50}, 1);
    for (const u32 block : {0, 1, 50, 99, 100, 2500, 2599, 4900, 4998, 4999})
        EXPECT_TRUE(std::ranges::binary_search(blocks, block)) << block;
    EXPECT_LE(blocks.size(), 20);
    EXPECT_NE(emulator::sample_of({100, 50}, 2), blocks);
    EXPECT_EQ(emulator::sample_of({4, 4}, 1).size(), 16);
}

TEST(Samples, KnowWhatTheOtherBlocksWrote) {
    const LaunchSpec spec = kernel_spec(R"(__device__ unsigned done;
__global__ void k(volatile int* parts, int* out) {
    parts[blockIdx.x] = 1;
    __threadfence();
    if (atomicAdd(&done, 1) == gridDim.x - 1) for (int b = 0; b < gridDim.x; b++) *out += parts[b];
})",
                                        {500}, {1}, {{"parts", "i32[500]"}, {"out", "i32[1]=zeros"}});
    const RunResult result = emulator_launcher().run(spec, {.coverage = Coverage::sample});
    EXPECT_TRUE(result.report.sample.has_value());
    EXPECT_EQ(kinds_of(result), Kinds{});
    EXPECT_EQ(values_of(result, "out")[0], 500);
}

Kinds sampled_kinds(const LaunchSpec& spec) {
    const RunResult result = emulator_launcher().run(spec, {.coverage = Coverage::sample});
    EXPECT_TRUE(result.report.sample.has_value());
    return kinds_of(result);
}

TEST(Samples, JudgeUndefinedValuesAsAFullCheckDoes) {
    const auto spec = [](const std::string& body) {
        return kernel_spec(
            "struct S { int a, b; };\n__global__ void k(S* s, int* out) { int i = blockIdx.x;" + body + "}", {64}, {1},
            {{"s", "i32[64,1,2]"}, {"out", "i32[2]=zeros"}});
    };
    for (const char* body : {"atomicAdd(&s[i].a, 1);", "s[i].a = i; atomicAdd(out, s[i].b);"})
        EXPECT_EQ(sampled_kinds(spec(body)), Kinds{"uninitialized-read"}) << body;
    // Block 5 is not in the sample, and gives the member its value.
    EXPECT_EQ(sampled_kinds(spec(R"(while (atomicCAS(out + 1, 0, 1) != 0) {} __threadfence();
S half; half.a = 1; s[i] = half;
if (i == 5) s[0].b = 7;
if (i == 63) out[0] = s[0].b;
__threadfence(); atomicExch(out + 1, 0);)")),
              Kinds{});
}

TEST(Samples, StillCompareEveryValueWithTheReference) {
    EXPECT_EQ(sampled_kinds(lesson_spec("brighten", "wrapping")), Kinds{"wrong-result"});
}

TEST(Samples, AreTakenByRunWhenAskedOrOverTheLimits) {
    const Scratch scratch;
    const std::string file =
        scratch.write("k.cu", "__global__ void k(char* p) { p[blockIdx.x * blockDim.x + threadIdx.x] = 1; }");
    const auto run = [&](const std::string& blocks, const std::string& elements, Words options) {
        options.insert(options.begin(), {"run", file, "--json", "--backend", "emulator", "--grid", blocks, "--block",
                                         "1024", "--arg", "p=i8[" + elements + "]"});
        return Json::parse(run_warplens(options).out);
    };
    EXPECT_EQ(run("100", "102400", {})["checked_blocks"], nullptr);
    const Json asked = run("100", "102500", {"--sample"});
    EXPECT_MENTIONS(asked.value("unchecked", ""),
                    fmt::format("in {} of the 100 blocks", asked["checked_blocks"].size()));
    EXPECT_EQ((Json{asked["findings"][0]["kind"], asked["findings"][0]["count"]}), (Json{"unwritten-output", 100}));

    const Json large = run("140000", "143359990", {});
    EXPECT_TRUE(large["checked_blocks"].is_array());
    EXPECT_EQ((Json{large["findings"][0]["kind"], large["findings"][0]["count"]}), (Json{"out-of-bounds", 10}));
}

TEST(SampleCommand, TakesItsSeedWithoutAnOrder) {
    const auto checked = [](const char* seed) {
        return run_warplens({"run", "vector-add", "--arg", "n=100000", "--block", "64", "--backend", "emulator",
                             "--sample", "--seed", seed, "--json"})
            .out;
    };
    EXPECT_EQ(checked("7"), checked("7"));
    EXPECT_NE(checked("7"), checked("8"));
}

}  // namespace
}  // namespace warplens::testing
