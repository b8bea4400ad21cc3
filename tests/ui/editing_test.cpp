// Editing, opening and saving in the real window.

#include "base/files.h"
#include "core/inputs/inputs.h"
#include "formats/image_file.h"
#include "support/driver.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

constexpr const char* program =
    "#include <stdio.h>\n// 두 배로 만든다\n__global__ void twice(int* p) {\n  p[threadIdx.x] *= 2;\n}\n"
    "int main() { int h[4] = {5, 6, 7, 8}, *d; cudaMalloc(&d, 16); cudaMemcpy(d, h, 16, cudaMemcpyHostToDevice); "
    "twice<<<1, 4>>>(d); }\n";

void go_to_end_of_line(Driver& window, int line) {
    window.press("ctrl+Home");
    window.press("Down", line - 1);
    window.press("End");
}

void choose_file(Driver& window, const std::string& key, const std::string& file) {
    window.press(key);
    window.place_of("file name");
    window.xdotool({"type", file});
    window.press("Return");
}

TEST(WindowEditing, PastesAProgramBreaksItMendsItSavesAndReopens) {
    const Scratch scratch;
    {
        Driver window({"--backend", "emulator"});
        window.click("lesson:own");
        ASSERT_TRUE(window.shows("launch", "square<<<3, 8>>>"));
        window.click("editor");
        window.press("ctrl+a");
        window.paste(program);
        ASSERT_TRUE(window.reads("p[3]", "16"));
        EXPECT_TRUE(window.shows("remarks", "Host code is set aside and never run: main."));
        EXPECT_TRUE(window.shows("launch", "from the program"));
        EXPECT_TRUE(window.shows("source", "두 배로 만든다"));

        go_to_end_of_line(window, 4);
        window.press("BackSpace");
        EXPECT_TRUE(window.shows("remarks", "expected a \";\""));
        EXPECT_TRUE(window.shows("picture", "does not compile. The last picture stays up."));
        EXPECT_TRUE(window.reads("p[3]", "16"));
        window.xdotool({"type", "0;"});
        EXPECT_TRUE(window.reads("p[3]", "160"));

        window.click("p[2]");
        choose_file(window, "ctrl+s", scratch / "my scene");
        EXPECT_TRUE(window.shows("notice", "Saved my scene.toml."));
    }
    Driver window({"--backend", "emulator"});
    choose_file(window, "ctrl+o", scratch / "my scene.toml");
    EXPECT_TRUE(window.reads("p[3]", "160"));
    EXPECT_TRUE(window.shows("inspector", "Block 0, thread 2"));
}

TEST(WindowEditing, ALessonIsEditedUndoneAndResetAndEditsSurviveAKill) {
    Driver window({"--backend", "emulator"});
    window.click("edit");
    window.click("editor");
    go_to_end_of_line(window, 3);
    window.press("Return");
    window.xdotool({"type", "i = 20 - i;"});
    EXPECT_TRUE(window.shows("inspector", "Block 0, thread 7"));
    window.press("ctrl+z", 3);
    EXPECT_TRUE(window.shows("remarks", "expected"));
    window.press("ctrl+y", 3);
    EXPECT_TRUE(window.shows("picture", "9 accesses are out of bounds"));
    window.press("Escape");
    EXPECT_TRUE(window.reads("edit", "Edit"));
    EXPECT_TRUE(std::ranges::any_of(window.texts(), [](const Text& text) { return text.text == "  i = "; }))
        << "the new line is indented";

    window.kill_and_restart();
    EXPECT_TRUE(window.shows("notice", "Your unsaved edits are back"));
    EXPECT_TRUE(window.shows("inspector", "Block 0, thread 7"));
    window.click("reset");
    EXPECT_TRUE(window.shows("inspector", "Block 1, thread 5"));
    window.click("ptx");
    EXPECT_TRUE(window.shows("ptx", "3 mov.u32"));
}

TEST(WindowEditing, AnOpenedFileIsWatchedAndItsFormChangesTheRun) {
    const Scratch scratch;
    Driver window({scratch.write("k.cu", "__global__ void k(int* p, int by) { p[threadIdx.x] += oops; }"), "--backend",
                   "emulator", "--grid", "1"});
    EXPECT_TRUE(window.shows("remarks", "Line 1: identifier \"oops\" is undefined"));
    scratch.write("k.cu", "__global__ void k(int* p, int by) { p[threadIdx.x] += by; }");
    EXPECT_TRUE(window.reads("p[5]", "6"));
    EXPECT_TRUE(window.shows("launch", "guess"));
    window.type_into("value:by", "40");
    EXPECT_TRUE(window.reads("p[5]", "45"));
    window.click("fill:p");
    window.click("fill:p:ones");
    EXPECT_TRUE(window.reads("p[5]", "41"));
    window.type_into("size:p", "4x2");
    EXPECT_TRUE(window.shows("picture", "p 2 rows of 4"));
}

TEST(WindowEditing, ALargePhotoComesWithAnOfferToScaleIt) {
    const Scratch scratch;
    save_png(scratch / "photo.png", paint_landscape(2100, 420));
    Driver window({"--backend", "emulator"});
    choose_file(window, "ctrl+o", scratch.write("clip.gif", "GIF89a"));
    EXPECT_TRUE(window.shows("dialog", "it is a GIF file"));
    window.click("cancel");
    window.point("lesson:stencil");
    choose_file(window, "ctrl+o", scratch / "photo.png");
    window.click("scale down");
    EXPECT_TRUE(window.shows("launch", "(img, 1024, 204, 30)"));
}

TEST(WindowEditing, ALongLaunchShowsProgressAndCanBeCancelled) {
    // A fourth block waits for ever, so that the launch is long on a machine of any speed.
    const Scratch scratch;
    const std::string file = scratch.write("wait.cu", R"(__global__ void wait(volatile int* out) {
        while (blockIdx.x == 3 && out[0] == 0) {}
        out[blockIdx.x * blockDim.x + threadIdx.x] = 0;
    })");
    Driver window({file, "--backend", "emulator", "--grid", "3", "--block", "8", "--arg", "out=i32[32]=zeros",
                   "--max-steps", "1000000000000"});
    window.type_into("value:grid.x", "4");
    EXPECT_TRUE(window.shows("picture", "Running the new launch"));
    window.click("cancel run");
    EXPECT_TRUE(window.shows("picture", "The launch was cancelled. The last picture stays up."));
    window.type_into("value:grid.x", "2");
    EXPECT_TRUE(window.shows("picture", "16 threads for 32 elements"));
}

}  // namespace
}  // namespace warplens::testing
