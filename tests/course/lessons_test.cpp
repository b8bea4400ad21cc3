// The course's owners and values. Each reference here is worked out in plain C++, apart from warplens's own code.
#include <numeric>

#include "analysis/trace/tile_flow.h"
#include "backends/emulator/emulator_backend.h"
#include "core/finding.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(Lessons);

std::vector<double> sums(i64 n) {
    std::vector<double> expected;
    for (i64 i = 1; i <= n; ++i) expected.push_back(static_cast<double>(i + 10 * i));
    return expected;
}

template <class Owner>
std::vector<i64> owners(i64 n, Owner owner) {
    std::vector<i64> expected(n);
    for (i64 i = 0; i < n; ++i) expected[i] = owner(i);
    return expected;
}

TEST_P(Lessons, VectorAddGivesElementIToThreadI) {
    for (const auto& [n, block] : {std::pair{21, 8U}, {1, 1U}, {1000, 256U}, {1025, 1024U}, {97, 33U}}) {
        const RunResult result = run(lesson_spec("vector-add", "guarded", {{"n", n}}, Dim3{block}));
        EXPECT_EQ(values_of(result, "c"), sums(n));
        EXPECT_EQ(owners_of(result, "c"), owners(n, [](i64 i) { return i; }));
        EXPECT_EQ(result.maps.threads_idle, (block - n % block) % block);
        EXPECT_EQ(kinds_of(result), Kinds{});
    }
}

TEST_P(Lessons, UnguardedVectorAddStraysWithItsSpareThreads) {
    const RunResult result = run(lesson_spec("vector-add", "unguarded"));
    ASSERT_EQ(result.maps.bad_accesses.size(), 3);
    for (const BadAccesses& bad : result.maps.bad_accesses) {
        EXPECT_EQ(std::tuple(bad.reads + bad.writes, bad.thread, bad.offset, bad.line), std::tuple(3, 21, 84, 4));
    }
    EXPECT_EQ(totals_of(result, "c").strays_after, 3);
    EXPECT_EQ(values_of(result, "c"), sums(21));
    EXPECT_EQ(values_of(run(lesson_spec("vector-add", "guarded")), "c"), sums(21)) << "the back end is still usable";
}

TEST_P(Lessons, ThreadOnlyRepeatsTheSameCellsInEveryBlock) {
    EXPECT_EQ(values_of(run(lesson_spec("vector-add", "thread-only")), "c"), (std::vector<double>{11, 22, 33, 44, 55}));
    const RunResult result = run(lesson_spec("vector-add", "thread-only", {{"n", 15}}));
    EXPECT_EQ(owners_of(result, "c"), owners(15, [](i64 i) { return i < 5 ? 10 + i : -1; }));
    EXPECT_EQ(totals_of(result, "c").rewritten, 5);
    EXPECT_EQ(count_of(result, FindingKind::unwritten_output), 10);
}

TEST(Softmax, OnlyTheRowThatOverflowsIsMarkedWrong) {
    const LessonPtr lesson = lesson_named("softmax");
    const DocumentResult result = emulator_pipeline().run(open_step(lesson, lesson->step_named("overflow")));
    const std::vector<double> shares = values_of(result, "out");
    for (size_t element = 0; element < shares.size(); ++element)
        EXPECT_EQ(result.report.expected_output->as<float>()[element] == shares[element], element < 3) << element;
}

TEST_P(Lessons, BlockOnlyUsesOneLaneOfEachWarp) {
    const RunResult result = run(lesson_spec("vector-add", "block-only"));
    EXPECT_EQ(result.bound().launch(), (LaunchConfig{{10}, {1}}));
    EXPECT_EQ(owners_of(result, "c"), owners(10, [](i64 i) { return i; }));
    EXPECT_EQ(values_of(result, "c"), sums(10));
}

TEST_P(Lessons, IllegalLaunchesAreExplainedAndDoNotRun) {
    const RunResult result = run(lesson_spec("vector-add", "guarded", {}, Dim3{1025}));
    ASSERT_EQ(kinds_of(result), Kinds{"invalid-launch"});
    EXPECT_MENTIONS(result.report.findings[0].message, "1,025 threads is over the limit of 1,024");
    EXPECT_MENTIONS(result.report.findings[0].message, "cudaErrorInvalidValue");
    EXPECT_EQ(totals_of(result, "c").written, 0);
    for (const auto& [grid, block] : {std::pair{Dim3{0}, Dim3{8}},
                                      {Dim3{1}, Dim3{0}},
                                      {Dim3{1, 65536}, Dim3{1}},
                                      {Dim3{1}, Dim3{1, 1, 65}},
                                      {Dim3{1}, Dim3{65536, 65536}}}) {
        EXPECT_EQ(kinds_of(run(lesson_spec("vector-add", "guarded", {}, block, grid))), Kinds{"invalid-launch"});
    }
}

TEST_P(Lessons, GridStrideDealsElementsRoundTheGrid) {
    for (const auto& [n, grid, block] : {std::tuple{32, 2U, 4U}, {1001, 3U, 37U}, {5, 4U, 64U}}) {
        const i64 threads = i64{grid} * block;
        const i64 chunk = (n + threads - 1) / threads;
        const RunResult strided = run(lesson_spec("grid-stride", "strided", {{"n", n}}, Dim3{block}, Dim3{grid}));
        EXPECT_EQ(values_of(strided, "c"), sums(n));
        EXPECT_EQ(owners_of(strided, "c"), owners(n, [&](i64 i) { return i % threads; }));
        for (int i = 0; i < n; ++i) ASSERT_EQ(strided.maps.write_record(2, i).pass, i / threads);
        const RunResult chunked = run(lesson_spec("grid-stride", "chunked", {{"n", n}}, Dim3{block}, Dim3{grid}));
        EXPECT_EQ(values_of(chunked, "c"), sums(n));
        EXPECT_EQ(owners_of(chunked, "c"), owners(n, [&](i64 i) { return i / chunk; }));
    }
}

TEST_P(Lessons, BrokenStridesMissOrRepeatElements) {
    EXPECT_EQ(owners_of(run(lesson_spec("grid-stride", "no-loop")), "c"),
              owners(32, [](i64 i) { return i < 8 ? i : -1; }));
    const RunResult overlapping = run(lesson_spec("grid-stride", "block-stride"));
    for (u64 i = 0; i < 32; ++i) EXPECT_EQ(overlapping.maps.write_record(2, i).count, i < 4 ? 1 : 2);
    EXPECT_EQ(values_of(overlapping, "c"), sums(32));
}

TEST_P(Lessons, BrightenCoversAwkwardImagesWithAnyBlock) {
    for (const std::string variant : {"guarded", "colour", "wrapping", "swapped"}) {
        for (const auto& [width, height, block] :
             {std::tuple{500, 300, Dim3{16, 16}}, {37, 53, Dim3{7, 5}}, {65, 3, Dim3{32, 8}}, {1, 70, Dim3{1, 64}}}) {
            SCOPED_TRACE(variant + " " + std::to_string(width));
            const RunResult result = run(lesson_spec("brighten", variant, {{"W", width}, {"H", height}}, block));
            std::vector<double> expected = inputs_of(result, "img");
            for (size_t index = 0; index < expected.size(); ++index) {
                const int sum = static_cast<int>(expected[index]) + (variant == "colour" && index % 4 == 3 ? 0 : 30);
                expected[index] = variant == "wrapping" ? sum % 256 : std::min(sum, 255);
            }
            EXPECT_EQ(values_of(result, "img"), expected);
            const i64 blocks_across = ((variant == "swapped" ? height : width) + block.x - 1) / block.x;
            EXPECT_EQ(owners_of(result, "img"), owners(i64{width} * height, [&](i64 i) {
                          const i64 across = variant == "swapped" ? i / width : i % width;
                          const i64 down = variant == "swapped" ? i % width : i / width;
                          return (down / block.y * blocks_across + across / block.x) * block.x * block.y +
                                 down % block.y * block.x + across % block.x;
                      }));
            EXPECT_EQ(result.maps.threads_idle, result.bound().launch().threads() - static_cast<u64>(width) * height);
        }
    }
}

TEST_P(Lessons, UnguardedBrightenSpillsIntoTheNextRow) {
    const RunResult result = run(lesson_spec("brighten", "unguarded"));
    for (u64 i = 0; i < u64{500} * 300; ++i)
        ASSERT_EQ(result.maps.write_record(0, i).count, i >= 500 && i % 500 < 12 ? 2 : 1) << i;
    EXPECT_EQ(count_of(result, FindingKind::out_of_bounds), 2 * (4 * 512 + 12));
}

TEST_P(Lessons, AGridRoundedDownMisses15360Pixels) {
    const RunResult result =
        run(lesson_spec("brighten", "guarded", {{"W", 1920}, {"H", 1080}}, Dim3{16, 16}, Dim3{120, 67}));
    ASSERT_EQ(kinds_of(result), Kinds{"unwritten-output"});
    EXPECT_EQ(result.report.findings[0].count, 15360);
    EXPECT_EQ(result.report.findings[0].element, 1072 * 1920);
}

TEST_P(Lessons, IdleThreadsStandWhereTheirVariablesSay) {
    const RunResult result = run(lesson_spec("brighten", "swapped", {{"W", 10}, {"H", 6}}, Dim3{4, 8}));
    const ThreadMapShape& shape = result.bound().thread_map;
    const auto map = result.maps.data[thread_map_index(result.bound())].as<ThreadRecord>();
    for (u32 y = 0; y < shape.height; ++y) {
        for (u32 x = 0; x < shape.width; ++x) {
            EXPECT_EQ((map[y * shape.width + x].state & thread_ran) != 0, x < 16 && y < 8);
            EXPECT_EQ((map[y * shape.width + x].state & thread_worked) != 0, x < 10 && y < 6);
        }
    }
}

TEST_P(Lessons, StencilIsRightForAnySizeBlockAndRadius) {
    for (const std::string variant : {"shared", "global"}) {
        for (const auto& [n, block, radius] :
             {std::tuple{64, 16U, 3}, {1, 8U, 3}, {101, 2U, 7}, {1500, 1024U, 32}, {50, 7U, 0}, {5, 33U, 7}}) {
            const RunResult result = run(lesson_spec("stencil", variant, {{"n", n}, {"RADIUS", radius}}, Dim3{block}));
            std::vector<double> expected(n);
            for (int i = 0; i < n; ++i) {
                for (int j = std::max(i - radius, 0); j <= std::min(i + radius, n - 1); ++j) expected[i] += j;
            }
            EXPECT_EQ(values_of(result, "out"), expected) << variant << " " << n;
            EXPECT_EQ(owners_of(result, "out"), owners(n, [](i64 i) { return i; }));
            EXPECT_EQ(kinds_of(result), Kinds{});
        }
    }
}

TEST_P(Lessons, UnguardedHaloReadsBeforeTheStart) {
    const RunResult result = run(lesson_spec("stencil", "unguarded-halo"));
    EXPECT_MENTIONS(result.report.findings.at(0).message, "Block 0, thread 0 reads in[-3]");
    EXPECT_EQ(totals_of(result, "in").strays_before, 3);
    EXPECT_EQ(count_of(result, FindingKind::out_of_bounds), 6);
}

TEST(Stencil, TheTileCutsAnInnerBlocksReadsFrom112To22) {
    for (const auto& [variant, reads] : {std::pair{"shared", 22}, {"global", 112}}) {
        const auto launch = emulator_launcher().bind(lesson_spec("stencil", variant));
        EXPECT_EQ(emulator::replay(*launch, 1, false).lineage.global_reads, reads);
    }
}

TEST(Stencil, ALoadsSourceIsTheValueThatIsStoredAndNotTheLastOneRead) {
    const auto launch = emulator_launcher().bind(kernel_spec(R"(__global__ void k(const int* in, int* out) {
    __shared__ int tile[8];
    int t = threadIdx.x, mine = in[t], far = in[t + 8];
    tile[t] = mine;
    tile[t + 4] = far;
    __syncthreads();
    out[t] = tile[t + 1];
})",
                                                             {1}, {4}, {{"in", "i32[12]=iota"}, {"out", "i32[4]"}}));
    std::vector<i64> sources;
    for (const Move& move : tile_flow(*launch, emulator::replay(*launch, 0, false)).moves) {
        if (move.source) sources.push_back(*move.source);
    }
    EXPECT_EQ(sources, (std::vector<i64>{0, 1, 2, 3, 8, 9, 10, 11}));
}

TEST(Stencil, TheFirstThreadsLoadTheHalo) {
    const auto launch = emulator_launcher().bind(lesson_spec("stencil", "shared"));
    std::map<i64, ThreadId> halo;
    for (const Move& move : tile_flow(*launch, emulator::replay(*launch, 1, false)).moves) {
        if (move.phase == Phase::halo) halo[move.column] = move.thread;
    }
    EXPECT_EQ(halo, (std::map<i64, ThreadId>{{13, 16}, {14, 17}, {15, 18}, {32, 16}, {33, 17}, {34, 18}}));
}

TEST(Stencil, OnlyAMissingBarrierLetsTheWarpOrderChangeTheAnswer) {
    for (const auto& [variant, answers] : {std::pair{"shared", 1}, {"no-barrier", 3}}) {
        std::set<std::vector<double>> seen;
        for (const WarpOrder order : {WarpOrder::in_order, WarpOrder::reversed, WarpOrder::lane_by_lane}) {
            LaunchSpec spec = lesson_spec("stencil", variant, {{"n", 192}}, Dim3{64});
            spec.schedule.order = order;
            const RunResult result = emulator_launcher().run(spec);
            seen.insert(values_of(result, "out"));
            EXPECT_EQ(kinds_of(result).contains("race"), answers > 1);
            EXPECT_FALSE(kinds_of(result).contains("uninitialized-read"));
        }
        EXPECT_EQ(seen.size(), answers) << variant;
    }
}

TEST(Stencil, ARandomOrderFollowsItsSeed) {
    const auto with_seed = [](u32 seed) {
        LaunchSpec spec = lesson_spec("stencil", "no-barrier", {{"n", 1024}}, Dim3{256});
        spec.schedule = {WarpOrder::random, seed};
        return values_of(emulator_launcher().run(spec), "out");
    };
    EXPECT_EQ(with_seed(1), with_seed(1));
    EXPECT_NE(with_seed(1), with_seed(2));
}

TEST_P(Lessons, TunedKernelsAreRightForEverySize) {
    for (const i64 n : {1, 3, 4, 5, 15, 16, 17, 31, 64, 67, 1001}) {
        for (const LaunchSpec& spec :
             {lesson_spec("vector-add", "tuned", {{"n", n}}, Dim3{5}),
              lesson_spec("grid-stride", "tuned", {{"n", n}}, Dim3{1}, Dim3{2}),
              lesson_spec("brighten", "tuned", {{"W", n}, {"H", 3}, {"amount", n}}, Dim3{3}),
              lesson_spec("stencil", "tuned", {{"n", n}, {"RADIUS", n % 7 * 2 + n % 2}}, Dim3{7})}) {
            const RunResult result = run(spec);
            EXPECT_EQ(kinds_of(result), Kinds{}) << spec.output << " " << n;
            EXPECT_EQ(totals_of(result, spec.output).writes, spec.output == "img" ? 3 * n : n);
        }
    }
}

}  // namespace
}  // namespace warplens::testing
