// Each mechanism of the model, on a kernel whose answer is plain.
#include <numeric>

#include "model/estimator.h"
#include "model/wording.h"
#include "support/launches.h"
#include "support/programs.h"
#include "support/random_kernel.h"

namespace warplens::testing {
namespace {

using model::Limit;

constexpr u32 million = 1U << 20;

model::Estimate estimate_of(const LaunchSpec& spec, const std::string& gpu = "h100", bool is_cold = false) {
    return model::estimate_launch(emulator_launcher(), spec, {model::find_gpu(gpu), is_cold, true});
}

/// The body starts on line 3, with i as the thread's index.
LaunchSpec over_floats(const std::string& body, Dim3 grid, Dim3 block, u64 elements, u64 n = 0) {
    const std::string buffer = fmt::format("f32[{}]=ones", elements);
    return kernel_spec(
        "__global__ void k(const float* in, float* out, int n) {\nint i = blockIdx.x * blockDim.x + threadIdx.x;\n" +
            body + "\n}",
        grid, block, {{"in", buffer}, {"out", buffer}, {"n", std::to_string(n == 0 ? elements : n)}});
}

std::vector<std::string> advice_kinds(const model::Estimate& estimate) {
    std::vector<std::string> kinds;
    kinds.reserve(estimate.advice.size());
    for (const model::Advice& advice : estimate.advice) kinds.push_back(fmt::format("{} {}", advice.kind, advice.line));
    return kinds;
}

constexpr const char* plain_copy = "out[i] = in[i];";
constexpr const char* strided_copy = "for (; i < n; i += gridDim.x * blockDim.x) out[i] = in[i];";
constexpr const char* chain = "float v = in[i];\nfor (int k = 0; k < n; k++) v = v * v + 0.25f;\nout[i] = v;";
constexpr const char* in_one_bank = R"(__shared__ float tile[32][32];
tile[threadIdx.x / 32][threadIdx.x % 32] = in[i]; __syncthreads(); float sum = 0;
for (int k = 0; k < 32; k++) sum += tile[threadIdx.x % 32][(k + n) % 32];
out[i] = sum;)";

TEST(Model, NamesEachLimit) {
    const std::vector<std::pair<Limit, LaunchSpec>> launches{
        {Limit::launch, over_floats(plain_copy, {1}, {32}, 32)},
        {Limit::block_starts, over_floats(plain_copy, {million / 4}, {4}, million)},
        {Limit::latency, over_floats(strided_copy, {8}, {64}, million)},
        {Limit::dram, over_floats(strided_copy, {4096}, {256}, 16 * million)},
        {Limit::l2, over_floats("out[i % 1024 * 1024 + i / 1024] = in[i];", {4096}, {256}, million)},
        {Limit::l1, over_floats(in_one_bank, {1024}, {1024}, million)},
        {Limit::arithmetic, over_floats(chain, {4096}, {256}, million, 1000)},
        {Limit::atomics, over_floats("atomicAdd(out, in[i]);", {4096}, {256}, million)}};
    std::set<std::string> explanations;
    for (const auto& [limit, spec] : launches) {
        const model::Estimate estimate = estimate_of(spec);
        EXPECT_EQ(name_in(model::limit_ids, estimate.limit), name_in(model::limit_ids, limit)) << spec.code.text;
        explanations.insert(model::explain(estimate));
    }
    EXPECT_EQ(explanations.size(), launches.size());
}

TEST(Model, AdvisesOnlyWhatGains) {
    using Advised = std::vector<std::string>;
    const auto advised = [](const std::string& body, u64 n, u32 block = 256) {
        return advice_kinds(estimate_of(over_floats(body, {million / block}, {block}, million, n)));
    };
    EXPECT_EQ(advised(plain_copy, 0), Advised{});
    EXPECT_EQ(advised(chain, 1000), Advised{});
    EXPECT_EQ(advised("float v = in[i];\nout[i % 1024 * 1024 + i / 1024] = v;", 0), Advised{"uncoalesced 4"});
    EXPECT_EQ(advised(in_one_bank, 0, 1024), Advised{"bank-conflicts 5"});
    EXPECT_EQ(advised("atomicAdd(out, in[i]);", 0), Advised{"crowded-atomics 3"});
    EXPECT_EQ(advised("float v = in[i];\nfor (int k = 0; k < n; k++) v = v * 0.3 + 0.2;\nout[i] = v;", 500),
              Advised{"double-arithmetic 4"});
    EXPECT_EQ(
        advised("float v = in[i];\nif (i % 4 == 0) for (int k = 0; k < n; k++) v = v * v + 0.25f;\nout[i] = v;", 1000),
        Advised{"divergence 4"});
    EXPECT_EQ(
        advised("float v = in[i];\nif (i / 32 % 4 == 0) for (int k = 0; k < n; k++) v = v * v + 0.25f;\nout[i] = v;",
                1000),
        Advised{});
    // The same waste, where it costs nothing beside the launch.
    EXPECT_EQ(advice_kinds(estimate_of(over_floats("out[i * 32] = in[i];", {1}, {32}, 1024))), Advised{});
}

TEST(Model, CountsTheRoundsThatItSkips) {
    for (const u64 rounds : {100, 100'003, 500'000'000}) {
        const model::Estimate estimate = estimate_of(over_floats(chain, {1}, {32}, 32, rounds));
        EXPECT_NEAR(estimate.counts.operations / (2.0 * 32 * static_cast<double>(rounds)), 1, 0.001);
    }
    const std::string nested =
        "float v = in[i];\nfor (int a = n; a > 0; a -= 2) { for (int b = 0; b < n; b++) v = v * v + 0.25f; "
        "__syncthreads(); }\nout[i] = v;";
    EXPECT_NEAR(estimate_of(over_floats(nested, {2}, {64}, 128, 20'000)).counts.operations / (128 * 2 * 2e8), 1, 0.001);
}

TEST(Model, FollowsInnerLoopsThatGrowOrShrink) {
    for (const char* inner : {"int b = 0; b < a; b++", "int b = a; b < n; b++"}) {
        const std::string body = fmt::format(
            "float v = in[i];\nfor (int a = 0; a < n; a++) for ({}) v = v * v + 0.25f;\nout[i] = v;", inner);
        for (const u64 n : {2000, 20'000})
            EXPECT_NEAR(estimate_of(over_floats(body, {1}, {32}, 32, n)).counts.operations /
                            (32.0 * static_cast<double>(n * n)),
                        1, 0.1)
                << inner << n;
    }
}

TEST(Model, LeavesALoopsCountersAsIfItHadRunInFull) {
    const std::string body =
        "float v = in[i]; int k = 0, c = 0;\nfor (; k < n; k++) { v = v * v + 0.25f; if (v != 0) c++; }\nassert(c == "
        "n); for (; k < n + 4; k++) v = v * v + 0.5f;\nout[i] = v;";
    const auto operations = [&](u32 rounds) {
        return estimate_of(over_floats(body, {1}, {32}, 32, rounds)).counts.operations;
    };
    EXPECT_NEAR(operations(2 * million) / operations(million), 2, 0.01);
}

TEST(Model, LetsLoadsOverlapUnlessOneNeedsAnother) {
    const auto seconds = [](const std::string& next) {
        return estimate_of(over_floats("float v = 0;\nfor (int k = 0; k < n; k++) v += in[" + next + "];\nout[i] = v;",
                                       {1}, {32}, million, 4096))
            .seconds;
    };
    EXPECT_GT(seconds("32 * (int)v + i"), 3 * seconds("32 * k + i"));
}

TEST(Model, ChargesAWholeWaveForOneBlockMore) {
    const model::Estimate full = estimate_of(over_floats("__nanosleep(n);", {132 * 8}, {256}, 1, 100'000));
    ASSERT_EQ(full.occupancy.blocks, 8);
    EXPECT_NEAR(full.seconds, 103e-6, 3e-6);
    EXPECT_NEAR(estimate_of(over_floats("__nanosleep(n);", {132 * 8 + 1}, {256}, 1, 100'000)).seconds, 203e-6, 4e-6);
    EXPECT_NEAR(estimate_of(over_floats("__nanosleep(n);", {132 * 800}, {256}, 1, 100'000)).seconds, 10e-3, 0.2e-3);
}

TEST(Model, DrawsAnSmOfLongBlocksOnceItHasFilled) {
    const model::Timeline timeline = estimate_of(over_floats(chain, {million / 32}, {32}, million, 100'000)).timeline;
    for (const std::vector<model::Span>& spans : timeline.warps) {
        ASSERT_FALSE(spans.empty());
        EXPECT_LE(spans.front().start, timeline.start);
    }
}

TEST(Model, WaitsAsLongAsALoopOnTheClockDoes) {
    const model::Estimate estimate = estimate_of(
        over_floats("for (long long start = clock64(); clock64() - start < n;) {}", {1}, {64}, 1, 2'000'000));
    EXPECT_NEAR(estimate.seconds * estimate.gpu->clock_hz / 2e6, 1, 0.03);
}

TEST(Model, FindsTheOneBlockThatWorks) {
    const std::string alone = "if (i > 0) return;\n" + std::string(chain);
    EXPECT_NEAR(estimate_of(over_floats(alone, {100'000}, {64}, 1, million)).seconds /
                    estimate_of(over_floats(alone, {1}, {64}, 1, million)).seconds,
                1, 0.05);
}

TEST(Model, KeepsInL2WhatFitsThere) {
    const LaunchSpec spec = over_floats(strided_copy, {1024}, {256}, 2 * million);
    EXPECT_EQ(estimate_of(spec).seconds_of(Limit::dram), 0);
    EXPECT_GT(estimate_of(spec, "h100", true).seconds_of(Limit::dram), 2e-6);
    EXPECT_EQ(estimate_of(spec, "t4").limit, Limit::dram);
    EXPECT_NEAR(estimate_of(spec).footprint_bytes, 16 * million, million);
}

TEST(Model, FindsTheFootprintWhereverABlockStartsInABurst) {
    for (const u32 columns : {256U, 250U, 251U, 253U}) {
        const std::string pixel =
            "int x = blockIdx.x * 4 + threadIdx.x, y = blockIdx.y * 64 + threadIdx.y;\nif (in[y * n + x] == 0) out[0] "
            "= 1;";
        const model::Estimate estimate = estimate_of(over_floats(pixel, {columns, 16}, {4, 64}, million, 1024));
        EXPECT_NEAR(estimate.footprint_bytes / (4 * million), 1, 0.1) << columns;
    }
}

TEST(Model, DoesNotCrowdAtomicsThatEachBlockHasToItself) {
    const auto seconds = [](const std::string& place) {
        return estimate_of(over_floats("atomicAdd(&out[" + place + "], in[i]);", {4096}, {256}, million)).seconds;
    };
    EXPECT_GT(seconds("0"), 50 * seconds("blockIdx.x * 256"));
}

TEST(Model, GivesTheTimeToTheLineThatIsWaitedFor) {
    const model::Estimate estimate = estimate_of(over_floats(
        "for (; i < n; i += gridDim.x * blockDim.x) {\nfloat v = in[i];\nout[i] = 2 * v; }", {8}, {64}, million));
    EXPECT_GT(estimate.lines.at(4), 0.8);
    EXPECT_EQ(estimate.timeline.warps.size(), 2);
}

TEST(Model, ChargesAHeadersCodeToTheLineThatCallsIt) {
    LaunchSpec spec = over_floats(
        "float sum = 0;\nfor (; i < n; i += 64) {\nsum += outer(in, i, n);\n__syncthreads(); }\nout[threadIdx.x] = "
        "sum;",
        {1}, {64}, 65536);
    spec.code.text = "#include \"own.h\"\n" + spec.code.text;
    spec.code.headers["own.h"] =
        "__device__ float inner(const float* m, int i, int n) { return i % 5 < 4 && i < n ? m[i] : 0; }\n"
        "__device__ float outer(const float* m, int i, int n) { return inner(m, i, n); }\n";
    EXPECT_GT(estimate_of(spec).lines[6], 0.6);
}

TEST(Model, SaysWhyALaunchHasNoTime) {
    const auto why = [](const LaunchSpec& spec) { return refusal_of([&] { estimate_of(spec); }); };
    EXPECT_MENTIONS(why(over_floats(plain_copy, {1}, {2048}, 2048)), "over the limit");
    EXPECT_MENTIONS(why(over_floats("while (*(volatile float*)out > 0) {}", {1}, {32}, 32)), "does not finish");
    EXPECT_MENTIONS(why(over_floats("for (float f = 0; f < n; f++) atomicAdd(&out[i * 64 + (int)f % 64], 1);", {8},
                                    {32}, 16384, 100'000)),
                    "has no counter");
    EXPECT_MENTIONS(why(over_floats("printf(\"%d\", i);", {1}, {32}, 32)), "printf takes far longer");
}

TEST(Model, LeavesTheLaunchsInputsAsTheyWere) {
    const LaunchSpec spec = over_floats("out[i] += 1; const_cast<float*>(in)[i] = 5;", {4}, {32}, 128);
    estimate_of(spec);
    const RunResult result = emulator_launcher().run(spec);
    EXPECT_EQ(inputs_of(result, "in"), std::vector<double>(128, 1));
    EXPECT_EQ(inputs_of(result, "out"), std::vector<double>(128, 1));
}

TEST(Model, GivesAnyRandomKernelOneSoundEstimate) {
    for (u32 seed = 0; seed < 25 && !HasFailure(); ++seed) {
        const LaunchSpec spec = random_kernel(seed);
        SCOPED_TRACE(fmt::format("seed {}\n{}", seed, spec.code.text));
        const model::Estimate estimate = estimate_of(spec);
        EXPECT_EQ(estimate.seconds, estimate_of(spec).seconds);
        EXPECT_LT(estimate.seconds, 1e-3);
        for (const double alone : estimate.limits) EXPECT_TRUE(alone >= 0 && alone <= estimate.seconds) << alone;
        EXPECT_NEAR(std::accumulate(estimate.lines.begin(), estimate.lines.end(), 0.0,
                                    [](double sum, const auto& line) { return sum + line.second; }),
                    1, 1e-9);
        for (const std::vector<model::Span>& spans : estimate.timeline.warps)
            EXPECT_TRUE(std::ranges::is_sorted(spans, {}, &model::Span::start));
    }
}

TEST(Model, WordsAnEstimateWithTwoDigits) {
    EXPECT_EQ(model::rough_seconds(243.6e-6), "240 µs");
    EXPECT_EQ(model::rough_seconds(2.04e-6), "2.0 µs");
    EXPECT_EQ(model::rough_seconds(9.97e-6), "10 µs");
    EXPECT_EQ(model::rough_seconds(998e-6), "1.0 ms");
    EXPECT_EQ(model::rough_rate(2.94e12, "B/s"), "2.9 TB/s");
    EXPECT_MENTIONS(model::origin_of(*model::find_gpu("t4")), "never checked against hardware");
    EXPECT_EQ(model::origin_of(*model::find_gpu("")), "estimated for an NVIDIA H200");
}

TEST(GpuFiles, ComeBackAsTheyWereWrittenOrSayWhatIsWrong) {
    const Scratch scratch;
    ASSERT_GE(model::known_gpus().size(), 4);
    for (const model::GpuPtr& gpu : model::known_gpus())
        EXPECT_EQ(model::as_text(*model::find_gpu(scratch.write("own.json", "\xEF\xBB\xBF" + model::as_text(*gpu)))),
                  model::as_text(*gpu));
    EXPECT_EQ(model::find_gpu("", "NVIDIA T4")->id, "t4");

    const auto with = [&](const std::string& old_text, const std::string& new_text) {
        std::string text = model::as_text(*model::find_gpu("h100"));
        text.replace(text.find(old_text), old_text.size(), new_text);
        return refusal_of([&] { model::find_gpu(scratch.write("bad.json", text)); });
    };
    EXPECT_MENTIONS(with("\"sms\": 132", "\"sms\": 0"), "sms must be a number above 0");
    EXPECT_MENTIONS(with("\"clock_hz\"", "\"clock\""), "it has no clock_hz");
    EXPECT_MENTIONS(with("\"format\": 1", "\"format\": 2"), "newer warplens");
    EXPECT_MENTIONS(with("}", ""), "bad.json is no GPU's file");
    EXPECT_MENTIONS(refusal_of([] { model::find_gpu("a100"); }), "choose among h100, h200");
}

}  // namespace
}  // namespace warplens::testing
