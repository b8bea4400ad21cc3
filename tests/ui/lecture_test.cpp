// The course in the real window: exercises, looks and exports.
#include "base/files.h"
#include "formats/pictures/image_file.h"
#include "render/palette.h"
#include "support/driver.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

TEST(LectureWindow, HostLinesCanBeLeftOutAndTurnedRound) {
    Driver window(emulated({}));
    window.click("course");
    window.click("course:host-device");
    EXPECT_TRUE(window.shows("picture", "2 4 6 8 10 12 14 16"));
    EXPECT_TRUE(window.shows("host", "A model, not real calls"));
    window.click("host line 8");
    EXPECT_TRUE(window.shows("picture", "prints old values"));
    window.click("host line 8");
    window.click("reverse 6");
    EXPECT_TRUE(window.shows("picture", "prints garbage"));
    EXPECT_TRUE(window.shows("picture", "No copy, memset or earlier launch has put anything in d"));
}

TEST(LectureWindow, AnExerciseFailsIntoThePictureAndThenPassesForGood) {
    Driver window(emulated({"first-index"}));
    const auto answer = [&](const std::string& source) {
        window.click("editor");
        window.press("ctrl+a");
        window.paste(source);
        EXPECT_TRUE(window.shows("source", "(edited)"));
        window.press("ctrl+Return");
    };
    window.press("F2");
    window.xdotool({"type", "out[0] = 4;"});
    EXPECT_TRUE(window.reads("out[0]", "4")) << "typing starts in the kernel's gap";
    window.click("hint");
    EXPECT_TRUE(window.shows("exercise", "Hint: threadIdx.x starts again"));
    answer("__global__ void number(int* out, int n) { if (threadIdx.x < n) out[threadIdx.x] = threadIdx.x; }");
    EXPECT_TRUE(window.shows("exercise", "Not yet."));
    window.xdotool({"type", " // ltn"});
    EXPECT_TRUE(window.shows("source", "// ltn")) << "the editor keeps the focus, so these are no hotkeys";
    EXPECT_TRUE(window.shows("launch", "number<<<2, 4>>>(out, 5)"));
    EXPECT_TRUE(window.shows("picture", "1 element is never written"));
    answer(read_file(test_data("solutions/first_index.cu")));
    EXPECT_TRUE(window.shows("exercise", "Passed: all 25 launches"));
    window.kill_and_restart();
    window.click("course");
    EXPECT_TRUE(window.shows("course", "A first index: passed"));
}

TEST(LectureWindow, ASlowAnswerOpensTheAccessThatCostsMost) {
    Driver window(emulated({"no-conflicts"}), "1280x720");
    window.click("check");
    EXPECT_TRUE(window.shows("exercise", "The values are right, but"));
    EXPECT_TRUE(window.shows("results", "32 wavefronts") && window.settles());
    EXPECT_EQ(window.blemishes(), "");
}

TEST(LectureWindow, ThemeZoomAndLanguageAreKept) {
    Driver window(emulated({"vector-add", "--variant", "unguarded"}), "1920x1080", {with_pixels});
    const int height = window.place_of("tab:timing").height;
    window.click("menu");
    EXPECT_TRUE(window.shows("menu", "model-translated"));
    window.click("theme:Light");
    window.click("language:한국어");
    window.press("Escape");
    window.press("ctrl+equal", 2);
    ASSERT_TRUE(window.eventually([&] { return window.place_of("tab:timing").height > height * 1.15; }));
    window.click("tab:findings");
    EXPECT_TRUE(window.shows("findings", "스레드"));
    window.kill_and_restart();
    EXPECT_TRUE(window.shows("picture", "스레드"));
    EXPECT_TRUE(window.has_colour("view", palette::light.panel, 0.5, 0.005));
    EXPECT_GT(window.place_of("tab:timing").height, height * 1.15);
    window.point("c[18]");
    EXPECT_TRUE(window.shows("inspector", "= 2 * 8 + 2 = 18"));
}

TEST(LectureWindow, DraggingMovesTheRayTracersCamera) {
    Driver window(emulated({"ray-tracing", "--variant", "spheres", "--arg", "W=64", "--arg", "H=36"}));
    EXPECT_TRUE(window.reads("value:yaw", "20"));
    EXPECT_TRUE(window.shows("launch", "36, 20, 14"));
    window.drag("image", 0.6, 0.3);
    ASSERT_TRUE(window.settles());
    EXPECT_EQ(window.text_of("launch").find("36, 20, 14"), std::string::npos);
    EXPECT_TRUE(window.reads("value:pitch", "14"));
}

TEST(LectureWindow, ExportsAPictureAProgramAndFrames) {
    const Scratch scratch;
    Driver window(emulated({}), "1280x720", {with_pixels});
    window.save_as("ctrl+p", scratch / "slide", "Exported slide.png");
    window.save_as("ctrl+e", scratch / "whole", "Exported whole.cu");
    window.save_as("ctrl+f", scratch / "film", "4 of 4 frames");
    EXPECT_EQ(load_image(scratch / "slide.png").width, 3840);
    EXPECT_MENTIONS(read_file(scratch / "whole.cu"), "cudaMemcpy");
    constexpr u32 third_block_as_bytes = 0xFF94BF2F;
    const auto third_block_in = [&](const char* name) {
        return std::ranges::count(load_image(scratch / name).pixels.as<u32>(), third_block_as_bytes);
    };
    EXPECT_GT(third_block_in("film/0003.png"), third_block_in("film/0002.png") + 10000);
}

TEST(LectureWindow, TheCommandLineExportsToo) {
    const Scratch scratch;
    const auto run = [&](const Words& words) { return run_warplens(emulated(words), {"DISPLAY="}); };
    EXPECT_EQ(run({"export", "blur", "--theme", "light", "--size", "2000x1000", "-o", scratch / "a.png"}).err, "");
    const Image slide = load_image(scratch / "a.png");
    EXPECT_EQ(std::tuple(slide.width, slide.height, slide.pixels.as<u32>()[0]), std::tuple(2000U, 1000U, 0xFFFFFFFFU));
    const Words film{"export", "stencil", "--frames", "--step", "barrier", "--size", "640x360", "-o", scratch / "film"};
    EXPECT_EQ(run(film).err, "");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch / "film"), {}), 3);
    std::filesystem::remove(scratch / "film/0000.png");
    EXPECT_MENTIONS(run(film).err, "0001.png: another file has that name");
    EXPECT_MENTIONS(run({"export", "brighten", "--sweep", "shape", "--frames", "-o", scratch / "sweep"}).err,
                    "nothing plays here");
}

TEST(LectureWindow, AnExportedSweepHasNoButtons) {
    const Scratch scratch;
    Driver window(emulated({"brighten", "--sweep", "shape"}), "1280x720", {with_pixels});
    ASSERT_TRUE(window.settles());
    window.save_as("ctrl+p", scratch / "sweep.png", "Exported");
    EXPECT_FALSE(has_button(load_image(scratch / "sweep.png"), 0, 0.08));
}

/// The back end, the size and further options.
class WalkWindow : public ::testing::TestWithParam<std::pair<std::string, Words>> {};

INSTANTIATE_TEST_SUITE_P(Course, WalkWindow,
                         ::testing::Values(std::pair{"english", Words{"1280x720", "--backend", "emulator"}},
                                           std::pair{"korean", Words{"1280x720", "--backend", "emulator", "--lang",
                                                                     "ko", "--theme", "light"}},
                                           std::pair{"gpu", Words{"1920x1080", "--backend", "gpu"}}),
                         [](const auto& walk) { return walk.param.first; });

TEST_P(WalkWindow, NoTextIsCutOffOrOverlapsInAnyVariant) {
    const Words& options = GetParam().second;
    if (GetParam().first == "gpu" && !gpu_launcher().has_gpu()) GTEST_SKIP() << "no GPU";
    Driver window({options.begin() + 1, options.end()}, options[0]);
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (const Variant& variant : lesson->variants) {
            ASSERT_TRUE(window.shows("source", variant.code.file_name) && window.settles())
                << lesson->id << " " << variant.id;
            EXPECT_EQ(window.blemishes(), "") << lesson->id << " " << variant.id;
            window.press(&variant == &lesson->variants.back() ? "n" : "k");
        }
    }
}

}  // namespace
}  // namespace warplens::testing
