// The lessons beyond the core four, and a lecturer's own.
#include <numeric>

#include "formats/scene_file.h"
#include "session/pipeline.h"
#include "session/whole_lessons/whole_lessons.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(Course);

Document step_of(const std::string& lesson, const std::string& step, const Launcher& launcher = emulator_launcher()) {
    const Hardware hardware = launcher.has_gpu()
                                  ? Hardware{.multiprocessors = launcher.device().multiprocessors, .has_gpu = true}
                                  : Hardware{};
    return open_step(lesson_named(lesson), lesson_named(lesson)->step_named(step), hardware);
}

ProgramTrace host_run(Pipeline& pipeline, const std::string& lesson, const std::string& step) {
    return pipeline.run(step_of(lesson, step)).program.value();
}

std::string output_of(const ProgramTrace& run) {
    std::string output;
    for (const HostStep& step : run.steps) output += step.output;
    return output;
}

u64 transactions(const RunResult& result, Traffic kind) {
    TrafficCount all;
    for (const auto& [key, count] : result.report.traffic) all += key.second == kind ? count : TrafficCount{};
    return all.transactions / all.requests;
}

TEST_P(Course, EveryVariantAndStepGivesWhatItExpects) {
    ASSERT_GE(all_lessons().size(), 26);
    for (const LessonPtr& lesson : all_lessons())
        EXPECT_EQ(verify_lesson(pipeline(), lesson), std::vector<std::string>{});
}

TEST_P(Course, HostProgramsPrintWhatTheirCallsLeave) {
    const auto printed = [&](const std::string& lesson, const std::string& step, bool may_be_real) {
        const ProgramTrace run = host_run(pipeline(), lesson, step);
        EXPECT_EQ(run.is_real(), on_gpu() && may_be_real) << step << ": " << run.origin;
        EXPECT_MENTIONS(run.origin, run.is_real() ? "Real CUDA calls" : "A model");
        return output_of(run);
    };
    EXPECT_EQ(printed("host-device", "copy-back", true), "2 4 6 8 10 12 14 16 \n");
    EXPECT_EQ(printed("host-device", "no-copy-back", true), "1 2 3 4 5 6 7 8 \n");
    EXPECT_EQ(printed("host-device", "no-allocation", false), "1 2 3 4 5 6 7 8 \n");
    EXPECT_EQ(printed("async-errors", "silent", true), "1 2 3 4 5 6 7 8 ...\n");
    EXPECT_EQ(printed("async-errors", "check", true), "line 7: cudaErrorInvalidValue\n");
    EXPECT_EQ(printed("async-errors", "late", false), "line 8: cudaErrorIllegalAddress\n");
    EXPECT_MENTIONS(printed("async-errors", "printf", true), "block 3, thread 1\n");
    for (const char* step : {"inside", "outside", "pinned", "managed"})
        EXPECT_EQ(printed("transfers", step, true), "16 32 48 64 80 96 112 128 ...\n");
}

TEST_P(Course, RealCallsReturnTheErrorsOfTheModel) {
    for (const char* lesson : {"host-device", "async-errors"}) {
        Document document = open_variant(lesson_named(lesson), 0);
        for (int line = 1; line <= 11; ++line) {
            document.edits = {{line}};
            const ProgramTrace modelled = emulator_pipeline().run(document).program.value();
            const ProgramTrace run = pipeline().run(document).program.value();
            EXPECT_FALSE(run.steps.empty());
            EXPECT_TRUE(std::ranges::equal(run.steps, modelled.steps, {}, &HostStep::error, &HostStep::error))
                << lesson << " without line " << line;
            const bool matters = line > (lesson == std::string("host-device") ? 2 : 1) && line != 9 &&
                                 !(lesson == std::string("async-errors") && (line == 6 || line == 7));
            EXPECT_EQ(!run.problems.empty(), matters && !(lesson == std::string("host-device") && line == 7))
                << lesson << " without line " << line;
        }
    }
    EXPECT_EQ(launcher().has_gpu(), on_gpu()) << "no context was lost";
}

TEST(HostModel, ALaunchReturnsAtOnceAndOnlyPinnedCopiesOverlap) {
    const auto work_starts_before_kernel_ends = [](const std::string& step) {
        const ProgramTrace run = host_run(emulator_pipeline(), "async-errors", step);
        const auto of = [&](HostCall::Kind kind) {
            return *std::ranges::find(run.steps, kind, [](const HostStep& it) { return it.call.kind; });
        };
        return of(HostCall::Kind::work).on_host.value().start < of(HostCall::Kind::launch).on_device.value().end;
    };
    EXPECT_TRUE(work_starts_before_kernel_ends("returns-at-once"));
    EXPECT_TRUE(work_starts_before_kernel_ends("overlap"));
    EXPECT_FALSE(work_starts_before_kernel_ends("pageable"));
}

TEST(HostModel, EditsAreKeptInAScene) {
    const Scratch scratch;
    Document document = step_of("host-device", "wrong-way");
    document.edits.left_out = {10, 11};
    save_scene(scratch / "s.toml", scene_of(document));
    EXPECT_FALSE(document.edits.reversed.empty());
    EXPECT_EQ(open_target(scratch / "s.toml").edits, document.edits);
    EXPECT_EQ(run_warplens({"run", scratch / "s.toml", "--backend", "emulator"}).status, 1);
}

TEST_P(Course, BlocksLandOnEverySmAndNeverMoreThanFit) {
    Profiler profiler(launcher());
    for (const char* step : {"waves", "occupancy", "shared"}) {
        const LaunchSpec spec = spec_of(step_of("hardware", step, launcher()));
        const BlockSchedule schedule =
            find_block_schedule(profiler, spec, {"sm", "began", "ended"}, *Hardware().gpu).value();
        EXPECT_EQ(schedule.is_real, on_gpu());
        EXPECT_EQ(schedule.blocks.size(), spec.launch.grid.x);
        std::ptrdiff_t most_at_once = 0;
        for (const ScheduledBlock& block : schedule.blocks) {
            most_at_once =
                std::max(most_at_once, std::ranges::count_if(schedule.blocks, [&](const ScheduledBlock& other) {
                             return other.sm == block.sm && other.start <= block.start && block.start < other.end;
                         }));
        }
        EXPECT_EQ(most_at_once, schedule.occupancy.blocks) << step;
        std::set<u32> used;
        for (const ScheduledBlock& block : schedule.blocks) used.insert(block.sm);
        EXPECT_EQ(used.size(), schedule.occupancy.multiprocessors);
    }
}

TEST_P(Course, TheFiguresInTheAnswersAreThoseOfTheRuns) {
    const auto result = [](const char* lesson, const char* step) { return run(spec_of(step_of(lesson, step))); };
    EXPECT_EQ(result("volume", "count").maps.threads_idle, 2304);
    EXPECT_EQ(transactions(result("coalescing", "rows"), Traffic::global_load), 4);
    EXPECT_EQ(transactions(result("coalescing", "columns"), Traffic::global_load), 32);
    EXPECT_EQ(transactions(result("coalescing", "tile"), Traffic::global_store), 4);
    EXPECT_EQ(transactions(result("coalescing", "tile"), Traffic::shared_load), 32);
    EXPECT_EQ(transactions(result("coalescing", "padding"), Traffic::shared_load), 1);
    EXPECT_EQ(totals_of(result("blur", "halo"), "in").reads, 240 * 10 * 13);
    EXPECT_EQ(totals_of(result("blur", "no-tile"), "in").reads, 25 * 160 * 100);
    const auto counted_in = [&](const char* step) {
        const std::vector<double> bins = values_of(result("atomics", step), "out");
        return std::reduce(bins.begin(), bins.end());
    };
    EXPECT_LT(counted_in("lost"), 48);
    EXPECT_EQ(counted_in("atomic"), 96);
    EXPECT_EQ(totals_of(result("atomics", "private"), "out").writes, 8 * 8);
}

TEST_P(Course, TheSoundKernelsAreRightForAwkwardShapes) {
    for (const Dim3 block : {Dim3{7, 3}, Dim3{1, 16}, Dim3{32, 2}}) {
        for (const LaunchSpec& spec : {lesson_spec("coalescing", "padded", {{"N", 37}}, block),
                                       lesson_spec("blur", "shared", {{"W", 23}, {"H", 9}, {"R", 4}}, block),
                                       lesson_spec("volume", "guarded", {{"W", 5}, {"H", 7}, {"D", 3}}, block),
                                       lesson_spec("atomics", "sum", {{"n", 101}}, Dim3{block.x}),
                                       lesson_spec("atomics", "shared", {{"n", 101}}, Dim3{block.x}),
                                       lesson_spec("ray-tracing", "divergence", {{"W", 21}, {"H", 9}}, block)}) {
            EXPECT_EQ(kinds_of(run(spec)), Kinds{}) << spec.code.file_name << " " << block.x;
        }
    }
}

TEST_P(Course, TheRayTracerFollowsItsCamera) {
    const auto picture = [](Launcher& on, i64 yaw) {
        return values_of(
            run_unchecked(on, lesson_spec("ray-tracing", "reflections", {{"W", 64}, {"H", 36}, {"yaw", yaw}})), "img");
    };
    const auto distance = [](const std::vector<double>& a, const std::vector<double>& b) {
        return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus{},
                                     [](double x, double y) { return std::abs(x - y); }) /
               static_cast<double>(a.size());
    };
    EXPECT_LT(distance(picture(launcher(), 20), picture(emulator_launcher(), 20)), 0.5);
    EXPECT_GT(distance(picture(launcher(), 20), picture(launcher(), 110)), 10);
}

constexpr const char* own_lesson_file = R"(id = "squares"
title = "제곱"
about = "Each thread squares its index."
output = "out"
covers = ["n"]
fit = "round-up"
block = [4]
[[number]]
name = "n"
label = "n"
value = 10
lowest = 1
highest = 99
[[buffer]]
name = "out"
type = "i32"
size = ["n"]
[[variant]]
id = "plain"
label = "Plain"
file = "squares.cu"
[[preset]]
id = "short"
question = "What if the grid is rounded down?"
answer = "Two are missed."
fit = "round-down"
expects = ["unwritten-output"]
)";

TEST(OwnLessons, LoadFromAFolderAndNameEachMistakesLine) {
    const Scratch folder;
    folder.write("squares.cu",
                 "__global__ void k(int* out, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) "
                 "out[i] = i * i; }");
    const auto with = [&](const std::string& right, const std::string& wrong, Words command) {
        std::string text = own_lesson_file;
        folder.write("squares.toml", text.replace(text.find(right), right.size(), wrong));
        command.insert(command.end(), {"--lessons", folder / ""});
        const Finished done = run_warplens(command);
        return std::to_string(done.status) + " " + done.out + done.err;
    };
    EXPECT_MENTIONS(with("", "", {"run", "squares", "--backend", "emulator"}), "12 threads for 10 elements");
    EXPECT_EQ(with("", "", {"lessons", "--verify"}), "0 squares: as expected\n");
    EXPECT_MENTIONS(with("round-down", "round-up", {"lessons", "--verify"}),
                    "1 squares, short: expects [unwritten-output], but gives []");
    for (const auto& [right, wrong, message] : std::vector<std::array<std::string, 3>>{
             {"covers", "cover", "line 5: 'cover' is unknown here"},
             {"[\"n\"]", "[\"m\"]", "line 5: 'covers' cannot be used"},
             {"[4]", "[\"x\"]", "line 7: 'block'"},
             {"value = 10", "value = 100", "line 11: 'value'"},
             {"squares.cu", "square.cu", "line 21: 'file' cannot be used"},
             {"\"out\"", "\"o\"", "line 4: 'output'"},
             {"fit = \"round-down\"", "variant = \"x\"", "line 26: 'variant'"},
             {"unwritten-output", "holes", "line 27: 'expects'"},
             {"fit = \"round-down\"", "choices = ['Yes', 'No']\nright = 'Maybe'", "line 27: 'right' must be one of"},
             {"fit = \"round-down\"", "right = 'in:3'", "line 26: 'right'"},
             {"fit = \"round-down\"", "hide = ['i <= n']", "line 26: 'hide' names 'i <= n'"},
             {"fit = \"round-down\"", "against = 'fast'", "line 26: 'against'"},
             {"fit = \"round-down\"", "cells = 'warp'", "line 26: 'cells'"},
             {"label = \"n\"", "label = n", "line 10"},
             {"\"squares\"", "\"blur\"", "which is taken"}}) {
        const std::string said = with(right, wrong, {"lessons"});
        EXPECT_MENTIONS(said, message);
        EXPECT_TRUE(said.starts_with("2 ")) << said;
    }
}

}  // namespace
}  // namespace warplens::testing
