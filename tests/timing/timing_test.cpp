// What is timed, and what is said about it. No test here depends on how long anything takes.
#include "analysis/checks/gpu_safety.h"
#include "core/inputs/notation.h"
#include "session/sweep_plan.h"
#include "session/whole_lessons/whole_lessons.h"
#include "support/launches.h"
#include "support/programs.h"
#include "timing/cpu/cpu_loops.h"
#include "timing/explain.h"
#include "timing/recordings.h"
#include "timing/timing_json.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(Timings);

SweepPlan plan_of(const Document& document, SweepKind kind, CacheState cache = CacheState::warm) {
    return plan_sweep(document, resolve_launch(document, emulator_launcher(), Strictness::strict), kind, cache);
}

Sweep planned(const Document& document, SweepKind kind, CacheState cache = CacheState::warm) {
    return plan_of(document, kind, cache).sweep;
}

Document own(const std::string& source) {
    Document document = open_code({.file_name = "own.cu", .text = source});
    set_argument(document, "in", parse_argument("f32[4096]=random"));
    return document;
}

constexpr const char* fixed_tile = R"(__global__ void twice(const float* in, float* out, int n) {
    __shared__ float tile[256];
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i < n) { tile[threadIdx.x] = in[i]; out[i] = 2 * tile[threadIdx.x]; }
}
int main() { const int n = 4096; float *a, *b; cudaMalloc(&a, n * 4); cudaMalloc(&b, n * 4); twice<<<16, 256>>>(a, b, n); })";

TEST(Measure, RepeatsUntilTheMedianIsStable) {
    int calls = 0;
    const Measurement steady = measure([&] { return ++calls == 1 ? 9.0 : 2.0; }, {});
    EXPECT_EQ(std::tuple(steady.median, steady.high, steady.has_converged()), std::tuple(2.0, 2.0, true));
    const Measurement wild = measure([&] { return 1.0 + ++calls % 7; }, {});
    EXPECT_FALSE(wild.has_converged());
}

TEST(CpuLoops, GiveWhatTheKernelsGiveInAnyNumberOfParts) {
    for (const auto& [lesson, variant] :
         {std::pair{"vector-add", "guarded"}, {"brighten", "guarded"}, {"brighten", "colour"}, {"stencil", "shared"}}) {
        const RunResult result = emulator_launcher().run(lesson_spec(lesson, variant));
        const Bytes& expected = result.maps.values(result.bound().require_buffer(result.bound().spec.output));
        for (const u32 parts : {1, 7, 100})
            EXPECT_TRUE(std::ranges::equal(run_cpu_loop(lesson_named(lesson)->cpu_loop, result.bound(), parts).as<u8>(),
                                           expected.as<u8>()))
                << lesson << parts;
    }
}

TEST_P(Timings, OnlyAGpuGivesGpuTimes) {
    Profiler profiler(launcher());
    for (const auto& [id, variant] : {std::pair{"vector-add", "guarded"},
                                      {"grid-stride", "tuned"},
                                      {"brighten", "colour"},
                                      {"stencil", "shared"}}) {
        const LaunchSpec spec = lesson_spec(id, variant);
        const Timing timing = profiler.time(spec, run(spec).report, {lesson_named(id)->cpu_loop, CacheState::cold});
        EXPECT_GE(std::min(timing.cpu.value().runs, timing.cpu_all_cores.value().runs), 5);
        ASSERT_EQ(timing.gpu.has_value(), on_gpu()) << timing.no_gpu_time;
        if (!on_gpu()) continue;
        EXPECT_EQ(timing.gpu.value().kernel.bytes, timing.cpu.value().bytes);
        EXPECT_EQ(timing.gpu.value().result, ResultCheck::matches_cpu);
        EXPECT_GT(timing.gpu.value().occupancy.registers, 0);
    }
}

TEST_P(Timings, AFaultyKernelIsNeverTimedAndAWrongOneSaysSo) {
    Profiler profiler(launcher());
    for (const auto& [lesson, variant] : {std::pair{"vector-add", "unguarded"}, {"stencil", "no-barrier"}}) {
        const LaunchSpec spec = lesson_spec(lesson, variant);
        const CheckReport report = run(spec).report;
        EXPECT_MENTIONS(why_not_unguarded(report), "mend this first");
        EXPECT_FALSE(profiler.time(spec, report, {}).gpu);
    }
    // Clean at the size on screen, but not at the size to be timed.
    const RunResult clean = run(lesson_spec("vector-add", "unguarded", {{"n", 24}}));
    EXPECT_EQ(why_not_unguarded(clean.report), "");
    if (!on_gpu()) return;
    EXPECT_FALSE(profiler.time(lesson_spec("vector-add", "unguarded", {{"n", 1001}}), clean.report, {}).gpu);
    const LaunchSpec wrapping = lesson_spec("brighten", "wrapping");
    EXPECT_EQ(profiler.time(wrapping, run(wrapping).report, {"brighten"}).gpu.value().result, ResultCheck::wrong);
}

TEST_P(Timings, ASweepCountsOnlyLaunchesThatAreSafeAndRight) {
    Profiler profiler(launcher());
    Sweep sweep = planned(own(fixed_tile), SweepKind::block);
    run_sweep(profiler, sweep);
    EXPECT_EQ(sweep.is_estimated, !on_gpu());
    EXPECT_EQ(std::ranges::count_if(sweep.points, &SweepPoint::counts), 1);
    for (const SweepPoint& point : sweep.points) {
        EXPECT_EQ(point.counts(), point.x == 256) << point.x;
        const std::string why = explain(point);
        EXPECT_EQ(why.find("out-of-bounds") != std::string::npos, point.x > 256) << why;
        EXPECT_EQ(why.find("other results") != std::string::npos, point.x < 256) << why;
    }
    Sweep sizes = planned(own(fixed_tile), SweepKind::size);
    std::stop_source stop;
    EXPECT_THROW(
        run_sweep(
            profiler, sizes, [&](const Sweep& so_far) { so_far.done >= 3 && stop.request_stop(); }, stop.get_token()),
        Cancelled);
    EXPECT_GE(sizes.done, 3);
    EXPECT_EQ(std::ranges::count_if(sizes.points, &SweepPoint::counts), sizes.done);
}

TEST(Sweeps, OfOwnKernelsKeepTheDataCovered) {
    const auto [sizes, documents] = plan_of(own(fixed_tile), SweepKind::size);
    const Sweep blocks = planned(own(fixed_tile), SweepKind::block);
    EXPECT_GT(sizes.points.size(), 3);
    EXPECT_GT(blocks.points.size(), 3);
    for (const SweepPoint& point : sizes.points) {
        EXPECT_EQ(std::get<std::string>(point.spec.arguments.at("n")), std::to_string(point.x));
        EXPECT_EQ(point.spec.launch.grid.x, divide_up(point.x, 256));
        EXPECT_EQ(std::get<BufferSpec>(documents.at(&point - sizes.points.data()).arguments.at("out")).shape.count,
                  point.x);
    }
    for (const SweepPoint& point : blocks.points) EXPECT_EQ(point.spec.launch.grid.x, divide_up(4096, point.x));
    EXPECT_MENTIONS(refusal_of([] { planned(own(fixed_tile), SweepKind::shape); }), "suit this kernel are block and n");
}

TEST(Sweeps, FindWhereTheGpuStartsToWin) {
    Sweep sweep{.kind = SweepKind::size};
    for (const u64 n : {10, 100, 1000, 10000}) {
        const auto size = static_cast<double>(n);
        sweep.points.push_back(
            {.x = n, .timing = {.gpu = GpuTimes{.copy_in = {2 * size}, .kernel = {300}}, .cpu = Measurement{size}}});
    }
    EXPECT_NEAR(gpu_wins_from(sweep, false, false).value(), 300, 1e-6);
    EXPECT_EQ(conclusion(sweep),
              "The kernel alone beats one CPU core from about 300 elements. With its copies, it never does.");
}

TEST(Occupancy, NamesWhatLimitsIt) {
    const gpu::Device hopper{"", 9, 0, 132, 0, 0, 2048, 32, 65536, 233472, 1024};
    const auto fit = [&](u32 threads, u32 registers, u64 shared) {
        const gpu::Occupancy found = gpu::occupancy_of(hopper, threads, registers, shared);
        return std::pair(found.warps, found.limit);
    };
    EXPECT_EQ(fit(32, 16, 0), std::pair(32U, gpu::OccupancyLimit::blocks));
    EXPECT_EQ(fit(768, 16, 0), std::pair(48U, gpu::OccupancyLimit::warps));
    EXPECT_EQ(fit(256, 128, 0), std::pair(16U, gpu::OccupancyLimit::registers));
    EXPECT_EQ(fit(128, 16, 48000), std::pair(16U, gpu::OccupancyLimit::shared_memory));
}

TEST(SweepOnGpu, EachSideOfATileRunsItsOwnKernel) {
    if (!gpu_launcher().has_gpu()) GTEST_SKIP() << "no GPU: " << gpu_launcher().gpu_lack();
    Profiler profiler(gpu_launcher());
    Sweep sweep = planned(open_variant(lesson_named("matmul"), 0), SweepKind::shape);
    run_sweep(profiler, sweep);
    EXPECT_EQ(std::ranges::count_if(sweep.points, &SweepPoint::counts), 4);
}

// When this fails, a lesson has changed: run `warplens record -o assets/recordings.json` on a GPU.
TEST(Recordings, CoverEverySoundVariantAndNothingElse) {
    size_t points = 0;
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (size_t variant = 0; variant < lesson->variants.size(); ++variant) {
            const Document document = open_variant(lesson, variant);
            if (!filling_the_gpu(document) || !document.variant()->is_recorded ||
                !document.variant()->overrides.expects.empty())
                continue;
            for (const SweepKind kind : sweeps_for(document, {.spec = spec_of(document)})) {
                const Sweep sweep = planned(document, kind);
                for (const SweepPoint& point : sweep.points) {
                    const Timing recorded = shipped_recordings().find(point.spec, sweep.request).value_or(Timing{});
                    ASSERT_TRUE(recorded.gpu && recorded.gpu->result != ResultCheck::wrong)
                        << lesson->id << " " << document.variant()->id;
                }
                points += sweep.points.size();
            }
        }
    }
    EXPECT_GT(points, 100);
    const LaunchSpec spec = lesson_spec("vector-add", "guarded");
    LaunchSpec edited = spec;
    edited.code.text += " ";
    EXPECT_TRUE(shipped_recordings().find(spec, {}));
    EXPECT_TRUE(shipped_recordings().find(spec, {.gpu = model::find_gpu("h200")}));
    EXPECT_FALSE(shipped_recordings().find(spec, {.gpu = model::find_gpu("h100")}));
    EXPECT_FALSE(shipped_recordings().find(edited, {}));
    EXPECT_FALSE(shipped_recordings().find(spec, {.cache = CacheState::cold}));
    EXPECT_FALSE(shipped_recordings().find(lesson_spec("vector-add", "guarded", {}, Dim3{9}), {}));
}

TEST(Recordings, GiveBothKernelsOfASideBySideStepATime) {
    size_t pairs = 0;
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (const LessonStep& step : lesson->steps) {
            if (step.options.beside.empty()) continue;
            const Document open = open_step(lesson, step);
            for (const Document& side : {open, to_compare_with(open, lesson->variant_named(step.options.beside))}) {
                const Document timed = step.large ? filling_the_gpu(side).value_or(side) : side;
                EXPECT_TRUE(shipped_recordings().find(spec_of(timed), {lesson->cpu_loop}))
                    << lesson->id << " " << step.id << " " << side.variant()->id;
            }
            ++pairs;
        }
    }
    EXPECT_GE(pairs, 3);
}

TEST(Recordings, OfTwoDaysBearADateThatIsTrueOfBoth) {
    EXPECT_EQ(date_for_both("2026-12-25", "2026-12-25"), "2026-12-25");
    EXPECT_EQ(date_for_both("2026-12-25", "2026-12-29"), "2026-12");
    EXPECT_EQ(date_for_both("2026-11", "2026-12-01"), "2026");
    EXPECT_EQ(date_for_both("2026-12", "2027-01-01"), "2026–2027");
    EXPECT_EQ(date_for_both("2026–2027", "2027-05-01"), "2026–2027");
}

TEST(Sweeps, OfASquareCountItsElementsAndKeepItsBlocksSquare) {
    const Document tiled = open_variant(lesson_named("matmul"), 0);
    const Sweep sizes = planned(tiled, SweepKind::size);
    EXPECT_EQ(sizes.points.back().x, 512 * 512);
    const Sweep shapes = planned(tiled, SweepKind::shape);
    EXPECT_MENTIONS(shapes.title, "4,194,304 elements");
    for (const SweepPoint& point : shapes.points)
        EXPECT_EQ(point.spec.code.defines.at("TILE"), std::to_string(point.y));
}

TEST(Recordings, ComeBackAsTheyWereSaved) {
    const Scratch scratch;
    save_recordings(scratch / "r.json", shipped_recordings());
    const Recordings again = load_recordings(scratch / "r.json");
    ASSERT_FALSE(again.timings.empty());
    ASSERT_EQ(again.timings.size(), shipped_recordings().timings.size());
    for (const auto& [key, timing] : again.timings)
        EXPECT_EQ(as_json(timing), as_json(shipped_recordings().timings.at(key)));
    EXPECT_MENTIONS(refusal_of([&] { load_recordings(scratch.write("cut.json", "{\"format\": 1")); }),
                    "cut.json is damaged");
}

TEST(TimeCommand, ReportsASweepAsTextJsonAndCsv) {
    const auto sweep = [](const std::string& form) {
        Words words{"time", "brighten", "--sweep", "shape", "--backend", "emulator"};
        if (!form.empty()) words.push_back(form);
        return run_warplens(words).out;
    };
    const Json json = Json::parse(sweep("--json"))["sweep"];
    EXPECT_MENTIONS(json["recorded_on"].get<std::string>(), "recorded on");
    EXPECT_MENTIONS(sweep(""), json["conclusion"].get<std::string>());
    EXPECT_MENTIONS(json["conclusion"].get<std::string>(), "Fastest: ");
    EXPECT_GT(json["points"].size(), 3);
    const std::string csv = sweep("--csv");
    EXPECT_EQ(std::ranges::count(csv, '\n'), json["points"].size() + 1);
    for (const std::string_view line : split(trimmed(csv), '\n')) EXPECT_EQ(std::ranges::count(line, ','), 28);
}

TEST(Steadiness, AScatteredOrStarvedTimeIsNotFitToShow) {
    EXPECT_TRUE(summarise({1.0e-6, 1.02e-6, 1.05e-6, 1.1e-6, 9e-6}).is_steady());
    EXPECT_FALSE(summarise({1e-6, 2e-6, 5e-6, 4e-3, 14e-3}).is_steady());
    const Measurement one_core = summarise({1e-7, 1e-7, 1e-7});
    EXPECT_TRUE(waited_for_cores(summarise({14e-3, 14e-3, 14e-3}), one_core));
    EXPECT_FALSE(waited_for_cores(summarise({2e-6, 2e-6, 2e-6}), one_core));
}

TEST(Steadiness, AShareOfCopySpeedThatRoundsToNothingIsLeftOut) {
    GpuTimes times{.kernel = summarise({2e-6, 2e-6, 2e-6}), .copy_bandwidth = 4000};
    const auto facts_with = [&](u64 bytes) {
        times.kernel.bytes = bytes;
        return joined(facts_of(times, Timing{}), " ");
    };
    EXPECT_EQ(facts_with(252).find("copy speed"), std::string::npos);
    EXPECT_MENTIONS(facts_with(4'000'000), "50% of this GPU's copy speed");
}

}  // namespace
}  // namespace warplens::testing
