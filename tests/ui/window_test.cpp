// Drives the real window with mouse and keys, and asserts on its texts and pixels.
#include "core/limits.h"
#include "formats/pictures/image_file.h"
#include "render/palette.h"
#include "support/driver.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

class Window : public OnEachBackend {
protected:
    static Words on_backend(Words arguments) {
        arguments.insert(arguments.end(), {"--backend", GetParam()});
        return arguments;
    }
};
INSTANTIATE_TEST_SUITE_P(On, Window, ::testing::Values("emulator", "gpu"),
                         [](const auto& backend) { return backend.param; });

TEST_P(Window, PointingShowsTheThreadAndItsArithmetic) {
    Driver window(on_backend({}), "1920x1080", {with_pixels});
    EXPECT_TRUE(window.shows("top", on_gpu() ? gpu_launcher().device().name : "emulator · --backend emulator"));
    EXPECT_TRUE(
        window.shows("picture", "24 threads for 21 elements: every element has one writer, 3 threads are idle."));
    EXPECT_TRUE(window.reads("c[20]", "231"));
    EXPECT_TRUE(window.has_colour("c[7]", palette::owners[0]));
    EXPECT_TRUE(window.has_colour("c[16]", palette::owners[2]));
    window.point("c[18]");
    EXPECT_TRUE(window.shows("inspector", "Block 2, thread 2"));
    EXPECT_TRUE(window.shows("inspector", "= 2 * 8 + 2 = 18"));
    window.click("thread 22");
    window.point("lesson:stencil");
    EXPECT_TRUE(window.shows("inspector", "22 < 21 is false"));
    EXPECT_TRUE(window.shows("picture", "Block 2, thread 6 is idle."));
}

TEST_P(Window, SlidersAndTypedValuesChangeTheLaunch) {
    Driver window(on_backend({}), "1920x1080", {with_pixels});
    window.type_into("value:block.x", "5");
    EXPECT_TRUE(window.shows("launch", "add<<<5, 5>>>(a, b, c, 21)"));
    EXPECT_TRUE(window.shows("launch", "(21 + 4) / 5 = 5"));
    EXPECT_TRUE(window.has_colour("c[7]", palette::owners[1]));
    window.drag("slider:grid.x", 0.3, 0.01);
    EXPECT_TRUE(window.shows("picture", "5 threads for 21 elements: 16 elements are never written."));
    window.type_into("value:n", "many");
    EXPECT_TRUE(window.shows("launch", "'many' is not a whole number"));
    window.type_into("value:block.x", "1,025");
    EXPECT_TRUE(window.shows("picture", "1,025 threads is over the limit of 1,024 (cudaErrorInvalidValue)"));
    window.type_into("value:n", "3000000000");
    EXPECT_TRUE(window.shows("launch", "does not fit in i32"));
}

TEST_P(Window, ADragWithinOneFrameEndsWhereItIsLetGo) {
    Driver window(on_backend({}));
    window.flick("slider:grid.x", -window.place_of("slider:grid.x").width * 3 / 10, 0);
    EXPECT_TRUE(window.shows("launch", "add<<<1, 8>>>"));
    const int edge = window.place_of("resize:launch").x;
    window.flick("resize:launch", 100, 0);
    EXPECT_TRUE(window.eventually([&] { return std::abs(window.place_of("resize:launch").x - edge - 100) < 5; }));
}

TEST_P(Window, ScrollBarsFollowAResizeWithoutMoreInput) {
    Driver window(on_backend({"stencil"}), "1280x720", {with_pixels});
    window.resize(1800, 1000);
    const std::vector<u32> after_resize = window.screen().pixels(0, 0, 1800, 1000);
    window.press("Shift_L");
    ASSERT_TRUE(window.settles());
    EXPECT_TRUE(window.screen().pixels(0, 0, 1800, 1000) == after_resize);
}

TEST(PopupsWindow, EscapeClosesOnlyThePopupAndGivesTheKeysBack) {
    Driver window(emulated({}), "1280x720");
    const auto has = [&](const std::string& control) { return window.controls().contains(control); };
    const auto escape_from = [&](const std::string& control_in_it) {
        ASSERT_TRUE(window.eventually([&] { return has(control_in_it); })) << control_in_it;
        window.press("Escape");
        EXPECT_FALSE(has(control_in_it)) << control_in_it;
        EXPECT_TRUE(has("editor")) << control_in_it;
    };
    window.press("5");
    window.click("shape:out");
    escape_from("shape:out:2D");
    window.click("menu");
    escape_from("theme:Light");
    window.press("ctrl+s");
    escape_from("cancel");
    window.press("1");
    EXPECT_TRUE(window.shows("launch", "add<<<3, 8>>>"));
}

TEST(PopupsWindow, EscapeClosesTheSheetOfKeysBeforeThePresentation) {
    Driver window(emulated({"--present"}), "1280x720");
    window.press("question");
    ASSERT_TRUE(window.shows("keys", "Reset the lesson"));
    window.press("Escape");
    EXPECT_EQ(window.text_of("keys"), "");
    EXPECT_FALSE(window.controls().contains("menu"));
    window.press("Escape");
    EXPECT_TRUE(window.shows("top", "Whole course"));
}

TEST(PopupsWindow, AListThatGoesWithItsPanelGivesTheKeysBack) {
    Driver window(emulated({}), "1280x720");
    window.press("5");
    window.click("shape:out");
    window.press("F5");
    window.press("F5");
    window.press("1");
    EXPECT_TRUE(window.shows("launch", "add<<<3, 8>>>"));
}

TEST_P(Window, BuffersTooLargeForTheMachineLeaveTheLastPictureUp) {
    constexpr u64 elements = 2'000'000'000;
    if (3 * elements * sizeof(float) <= limits::launch_bytes()) GTEST_SKIP() << "this machine has room for them";
    Driver window(on_backend({}), "1920x1080");
    window.type_into("value:n", std::to_string(elements));
    EXPECT_TRUE(window.shows("picture", "The buffers take 22.35 GiB together"));
    EXPECT_TRUE(window.shows("picture", "The last picture stays up."));
}

TEST_P(Window, PlayRevealsTheLaunchBlockByBlock) {
    Driver window(on_backend({}), "1920x1080", {with_pixels});
    window.press("Home");
    window.press("Right");
    EXPECT_TRUE(window.shows("picture", "1 of 3 blocks"));
    EXPECT_TRUE(window.has_colour("c[7]", palette::owners[0]));
    EXPECT_TRUE(window.has_colour("c[8]", palette::dark.empty));
    EXPECT_TRUE(window.reads("c[8]", ""));
    window.click("play");
    EXPECT_TRUE(window.shows("picture", "3 of 3 blocks"));
    EXPECT_TRUE(window.reads("c[8]", "99"));
}

TEST_P(Window, AFindingLeadsToItsThreadAndMoment) {
    Driver window(on_backend({}));
    window.click("variant:unguarded");
    EXPECT_TRUE(window.shows("picture", "9 accesses are out of bounds"));
    window.click("tab:findings");
    window.click("finding 0");
    EXPECT_TRUE(window.shows("picture", "warp 0 · line 4"));
    EXPECT_TRUE(window.shows("inspector", "Block 2, thread 5"));
    EXPECT_TRUE(window.shows("inspector", "reads a[21]: not allowed"));
    EXPECT_EQ(window.text_of("inspector").find("b[21]"), std::string::npos) << "that read is still to come";
}

TEST_P(Window, GridStrideShowsHopsAndPasses) {
    Driver window(on_backend({}), "1920x1080", {with_pixels});
    window.press("2");
    EXPECT_TRUE(window.shows("picture", "each thread takes 4 elements"));
    window.click("c[8]");
    EXPECT_TRUE(window.shows("picture", "Block 0, thread 0 owns 0, 8, 16, 24."));
    EXPECT_TRUE(window.shows("picture", "+8 +8 +8"));
    window.click("colour:Pass");
    EXPECT_TRUE(window.has_colour("c[27]", palette::owners[3]));
}

TEST_P(Window, BrightenShowsTheKernelsPixelsAndZoomsToOne) {
    const RunResult expected = emulator_launcher().run(lesson_spec("brighten", "guarded"));
    const auto grey = [](double value) { return static_cast<u32>(value) * 0x010101; };
    Driver window(on_backend({"brighten"}), "1920x1080", {with_pixels});
    EXPECT_TRUE(window.has_colour("image", grey(values_of(expected, "img")[24 * 500 + 40]), 40.5 / 500, 24.5 / 300));
    window.click("before");
    EXPECT_TRUE(window.has_colour("image", grey(inputs_of(expected, "img")[24 * 500 + 40]), 40.5 / 500, 24.5 / 300));
    window.click("after");
    window.point("image", 506.5 / 500, 8.5 / 300);
    EXPECT_TRUE(window.shows("inspector", "Block (31, 0)"));
    EXPECT_TRUE(window.shows("inspector", "< 300 is false"));
    window.point("lesson:stencil");
    window.press("equal", 7);
    EXPECT_TRUE(window.reads("img[51165]", "5,6"));
    window.click("cells:value");
    EXPECT_TRUE(window.reads("img[51165]", std::to_string(static_cast<int>(values_of(expected, "img")[51165]))));
    EXPECT_TRUE(window.shows("picture", "102 * 500 + 165 = 51165"));
}

TEST_P(Window, StencilStepsThroughItsPhases) {
    Driver window(on_backend({"stencil"}));
    EXPECT_TRUE(window.shows("picture", "22 global reads with the full tile, and 112 without"));
    window.click("phase:Load centre");
    EXPECT_TRUE(window.reads("tile[0]", "?"));
    EXPECT_TRUE(window.reads("tile[3]", "16"));
    EXPECT_TRUE(window.reads("out[17]", ""));
    window.click("phase:Load halo");
    EXPECT_TRUE(window.reads("tile[0]", "13"));
    window.press("Home");  // Playing the launch leaves the phase behind.
    window.press("End");
    EXPECT_TRUE(window.reads("out[17]", "119"));
    window.type_into("value:RADIUS", "1");
    EXPECT_TRUE(window.reads("out[17]", "51"));
    EXPECT_TRUE(window.shows("picture", "18 global reads with the full tile, and 48 without"));
}

TEST_P(Window, ThreadsWaitAtTheBarrierAndTheWarpOrderShowsItsAbsence) {
    Driver window(on_backend({"stencil", "--block", "64", "--arg", "n=192", "--select", "out:94"}));
    window.click("time line:Step a block");
    window.click("step by:Barrier");
    window.click("forward");
    EXPECT_TRUE(window.shows("picture", "64 of 64 wait"));
    EXPECT_TRUE(window.shows("warps", "w1 at barrier, line 14"));
    window.click("tab:shared");
    EXPECT_TRUE(window.shows("shared", "70 of 70 loaded"));
    window.click("variant:no-barrier");
    EXPECT_TRUE(window.shows("picture", "threads race on tile"));
    window.click("last");
    EXPECT_TRUE(window.shows("inspector", "sum = 465"));
    window.click("order");
    window.click("order:Reversed");
    EXPECT_TRUE(window.shows("inspector", "sum = 658"));
}

TEST_P(Window, TabsShowTimesTrafficAndOutput) {
    const Scratch scratch;
    const std::string file =
        scratch.write("k.cu",
                      "__global__ void k(float* out) { __shared__ float s[32][32]; int t = threadIdx.x;\ns[t][0] = t;\n"
                      "out[2 * t] = s[t][0];\nif (t == 7) printf(\"lane %d\\n\", t); }");
    Driver window(on_backend({file, "--grid", "1", "--block", "32", "--arg", "out=f32[64]=zeros"}));
    if (on_gpu()) window.click("details");
    EXPECT_TRUE(window.shows("facts", on_gpu() ? "occupancy" : "There is no estimate: printf"));
    window.click("tab:memory");
    EXPECT_TRUE(window.shows("memory", "line 3 global store 1 8 sectors 50%"));
    window.click("line 3  shared load");
    EXPECT_TRUE(window.shows("results", "load from s[]: 32 wavefronts"));
    window.click("tab:shared");
    EXPECT_TRUE(window.shows("shared", "s[32][32] 32 of 1,024 loaded"));
    window.click("tab:output");
    EXPECT_TRUE(window.shows("output", "block 0, thread 7 lane 7"));
}

TEST_P(Window, SelectsThroughEitherNameOfASharedBuffer) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cu", "__global__ void k(int* in, int* out) { out[threadIdx.x] = 7; }");
    Driver window(on_backend(
        {file, "--grid", "1", "--block", "8", "--arg", "out=i32[8]=zeros", "--arg", "in=@out", "--select", "in:3"}));
    EXPECT_TRUE(window.shows("inspector", "Block 0, thread 3"));
}

TEST_P(Window, ASweepFindsTheFastestBlockAndSetsTheSliders) {
    Driver window(on_backend({}));
    window.click("details");
    window.click("sweeps");
    EXPECT_TRUE(window.shows("sweep", "Fastest: "));
    EXPECT_TRUE(window.shows("sweep", on_gpu() ? gpu_launcher().device().name : "Recorded on"));
    window.click("point 48");
    EXPECT_TRUE(window.shows("launch", "add<<<1, 48>>>"));
    EXPECT_TRUE(window.shows("sweep", "48 threads a block · "));
    window.click("pin sweep");
    window.click("variant:tuned");
    EXPECT_TRUE(window.shows("sweep", "tuned.cu · 67,108,864 elements"));
    EXPECT_TRUE(window.shows("sweep", "Pinned: guarded.cu"));
    window.click("sweep:n");
    EXPECT_TRUE(window.shows("sweep", "The kernel alone beats one CPU core from about"));
    window.click("point 1024");
    EXPECT_TRUE(window.shows("launch", "(a, b, c, 1024)"));
}

TEST_P(Window, ShotSavesTheSettledWindow) {
    const Screen screen;
    const Scratch scratch;
    const Finished done = run_warplens(
        on_backend({"shot", "vector-add", "--size", "1280x720", "--select", "c:3", "-o", scratch / "shot.png"}),
        {"DISPLAY=" + screen.name()});
    ASSERT_EQ(done.status, 0) << done.err;
    const Image image = load_image(scratch / "shot.png");
    EXPECT_EQ(std::pair(image.width, image.height), std::pair(1280U, 720U));
    constexpr u32 third_block_as_bytes = 0xFF94BF2F;
    EXPECT_GT(std::ranges::count(image.pixels.as<u32>(), third_block_as_bytes), 3000);
}

}  // namespace
}  // namespace warplens::testing
