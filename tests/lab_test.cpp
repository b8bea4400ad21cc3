// What is timed, and what is said about it. No test here depends on how long anything takes.
#include "lab/cpu_loops.h"
#include "lab/explain.h"
#include "lab/recordings.h"
#include "lab/timing_json.h"
#include "scene/specs.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(Timings);

Sweep planned(const warplens::Setup& setup, SweepKind kind, CacheState cache = CacheState::warm) {
    return plan_sweep(setup, make_plan(setup, emulator_engine().workshop(), Strictness::strict), kind, cache);
}

warplens::Setup own(const std::string& source) {
    warplens::Setup setup = open_variant(own_lesson({.file_name = "own.cu", .text = source}, ""), 0);
    set_argument(setup, "in", parse_argument("f32[4096]=random"));
    return setup;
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
    EXPECT_EQ(std::tuple(steady.median, steady.high, steady.is_stable()), std::tuple(2.0, 2.0, true));
    const Measurement wild = measure([&] { return 1.0 + ++calls % 7; }, {});
    EXPECT_FALSE(wild.is_stable());
}

TEST(CpuLoops, GiveWhatTheKernelsGiveInAnyNumberOfParts) {
    for (const auto& [lesson, variant] :
         {std::pair{"vector-add", "guarded"}, {"brighten", "guarded"}, {"brighten", "colour"}, {"stencil", "shared"}}) {
        const Outcome outcome = emulator_engine().run(lesson_scene(lesson, variant));
        const Bytes& expected =
            outcome.picture
                .planes[plane_index(outcome.job().require_buffer(outcome.job().scene.output), Plane::values)];
        for (const u32 parts : {1, 7, 100})
            EXPECT_TRUE(std::ranges::equal(run_cpu_loop(lesson_named(lesson)->cpu_loop, outcome.job(), parts).as<u8>(),
                                           expected.as<u8>()))
                << lesson << parts;
    }
}

TEST_P(Timings, OnlyAGpuGivesGpuTimes) {
    Lab lab(engine());
    for (const auto& [id, variant] : {std::pair{"vector-add", "guarded"},
                                      {"grid-stride", "tuned"},
                                      {"brighten", "colour"},
                                      {"stencil", "shared"}}) {
        const Scene scene = lesson_scene(id, variant);
        const Timing timing =
            lab.time(scene, run(scene).verdict.value(), {lesson_named(id)->cpu_loop, CacheState::cold});
        EXPECT_GE(std::min(timing.cpu.value().runs, timing.cpu_all_cores.value().runs), 5);
        ASSERT_EQ(timing.gpu.has_value(), on_gpu()) << timing.no_gpu_time;
        if (!on_gpu()) continue;
        EXPECT_EQ(timing.gpu.value().kernel.bytes, timing.cpu.value().bytes);
        EXPECT_EQ(timing.gpu.value().result, ResultCheck::matches_cpu);
        EXPECT_GT(timing.gpu.value().occupancy.registers, 0);
    }
}

TEST_P(Timings, AFaultyKernelIsNeverTimedAndAWrongOneSaysSo) {
    Lab lab(engine());
    for (const auto& [lesson, variant] : {std::pair{"vector-add", "unguarded"}, {"stencil", "no-barrier"}}) {
        const Scene scene = lesson_scene(lesson, variant);
        EXPECT_FALSE(lab.time(scene, run(scene).verdict.value(), {}).gpu);
    }
    // Clean at the size on screen, but not at the size to be timed.
    const Outcome clean = run(lesson_scene("vector-add", "unguarded", {{"n", 24}}));
    EXPECT_FALSE(lab.time(lesson_scene("vector-add", "unguarded", {{"n", 1001}}), clean.verdict.value(), {}).gpu);
    if (!on_gpu()) return;
    const Scene wrapping = lesson_scene("brighten", "wrapping");
    EXPECT_EQ(lab.time(wrapping, run(wrapping).verdict.value(), {"brighten"}).gpu.value().result, ResultCheck::wrong);
}

TEST_P(Timings, ASweepCountsOnlyLaunchesThatAreSafeAndRight) {
    Lab lab(engine());
    Sweep sweep = planned(own(fixed_tile), SweepKind::block);
    if (!on_gpu()) {
        EXPECT_MENTIONS(refusal_of([&] { run_sweep(lab, sweep); }), "none was recorded for this code and launch");
        return;
    }
    run_sweep(lab, sweep);
    for (const SweepPoint& point : sweep.points) {
        EXPECT_EQ(point.counts(), point.x == 256) << point.x;
        EXPECT_MENTIONS(explain(sweep, point),
                        point.x > 256 ? "out-of-bounds" : (point.x < 256 ? "other results" : "."));
    }
    Sweep sizes = planned(own(fixed_tile), SweepKind::size);
    std::stop_source stop;
    EXPECT_THROW(
        run_sweep(
            lab, sizes, [&](const Sweep& so_far) { so_far.done == 3 && stop.request_stop(); }, stop.get_token()),
        Cancelled);
    EXPECT_EQ(std::ranges::count_if(sizes.points, &SweepPoint::counts), 3);
}

TEST(Sweeps, OfOwnKernelsKeepTheDataCovered) {
    for (const SweepPoint& point : planned(own(fixed_tile), SweepKind::size).points) {
        EXPECT_EQ(std::get<std::string>(point.scene.arguments.at("n")), std::to_string(point.x));
        EXPECT_EQ(point.scene.launch.grid.x, divide_up(point.x, 256));
        EXPECT_EQ(std::get<BufferSpec>(point.chosen.arguments.at("out")).shape.count, point.x);
    }
    for (const SweepPoint& point : planned(own(fixed_tile), SweepKind::block).points)
        EXPECT_EQ(point.scene.launch.grid.x, divide_up(4096, point.x));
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

TEST(Sweeps, TellTheStartingOfBlocksFromOtherLimits) {
    Sweep sweep = planned(open_variant(lesson_named("vector-add"), 0), SweepKind::block);
    for (SweepPoint& point : sweep.points) {
        const double seconds = std::max(1e-9 * point.scene.launch.grid.x, 1e-3);
        point.timing.gpu = {.kernel = {.median = seconds, .bytes = 1000},
                            .occupancy = {.warps = point.x == 768 ? 48U : 64U, .most_warps = 64},
                            .copy_bandwidth = 1};
    }
    EXPECT_MENTIONS(explain(sweep, sweep.points[2]), "starts one block every 1.00 ns");
    EXPECT_MENTIONS(explain(sweep, sweep.points[11]), "75% occupancy");
}

TEST(Occupancy, NamesWhatLimitsIt) {
    const gpu::Device hopper{"", 9, 0, 132, 0, 0, 2048, 32, 65536, 233472, 1024};
    const auto fit = [&](u32 threads, u32 registers, u64 shared) {
        const Occupancy found = gpu::occupancy_of(hopper, threads, registers, shared);
        return std::pair(found.warps, found.limit);
    };
    EXPECT_EQ(fit(32, 16, 0), std::pair(32U, OccupancyLimit::blocks));
    EXPECT_EQ(fit(768, 16, 0), std::pair(48U, OccupancyLimit::warps));
    EXPECT_EQ(fit(256, 128, 0), std::pair(16U, OccupancyLimit::registers));
    EXPECT_EQ(fit(128, 16, 48000), std::pair(16U, OccupancyLimit::shared_memory));
}

// When this fails, a lesson has changed: run `warplens record -o assets/recordings.json` on a GPU.
TEST(Recordings, CoverEverySoundVariantAndNothingElse) {
    Lab lab(emulator_engine());
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (size_t variant = 0; variant < lesson->variants.size(); ++variant) {
            const warplens::Setup setup = open_variant(lesson, variant);
            if (!filling_the_gpu(setup) || !setup.code().is_recorded || !setup.code().settings.expects.empty())
                continue;
            for (const SweepKind kind : sweeps_for(setup, {.scene = scene_of(setup)})) {
                Sweep sweep = planned(setup, kind);
                ASSERT_EQ(refusal_of([&] { run_sweep(lab, sweep); }), "") << lesson->id << " " << setup.code().id;
                EXPECT_MENTIONS(sweep.recorded_on, "recorded on an NVIDIA");
                EXPECT_TRUE(std::ranges::all_of(sweep.points, &SweepPoint::counts))
                    << lesson->id << " " << setup.code().id;
            }
        }
    }
    const Scene scene = lesson_scene("vector-add", "guarded");
    Scene edited = scene;
    edited.code.text += " ";
    EXPECT_TRUE(shipped_recordings().find(scene, {}));
    EXPECT_FALSE(shipped_recordings().find(edited, {}));
    EXPECT_FALSE(shipped_recordings().find(scene, {.cache = CacheState::cold}));
    EXPECT_FALSE(shipped_recordings().find(lesson_scene("vector-add", "guarded", {}, Dim3{9}), {}));
}

TEST(Recordings, ComeBackAsTheyWereSaved) {
    const Scratch scratch;
    save_recordings(scratch / "r.json", shipped_recordings());
    const Recordings again = load_recordings(scratch / "r.json");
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
    const std::string csv = sweep("--csv");
    EXPECT_EQ(std::ranges::count(csv, '\n'), json["points"].size() + 1);
    for (const std::string_view line : split(trimmed(csv), '\n')) EXPECT_EQ(std::ranges::count(line, ','), 25);
}

}  // namespace
}  // namespace warplens::testing
