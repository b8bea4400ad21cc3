// Editing, opening and saving in the real window.

#include "base/files.h"
#include "core/inputs/inputs.h"
#include "formats/pictures/image_file.h"
#include "support/driver.h"
#include "support/launches.h"
#include "ui/editor/undo_history.h"

namespace warplens::testing {
namespace {

constexpr const char* pasted_program =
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
        window.paste(pasted_program);
        ASSERT_TRUE(window.reads("p[3]", "16"));
        EXPECT_TRUE(window.shows("remarks", "Host code is set aside: main."));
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

TEST(WindowEditing, TwoWindowsOnOneKernelKeepADraftEach) {
    const Scratch scratch;
    const Words one_home{"XDG_STATE_HOME=" + scratch / "state"};
    {
        Driver first(emulated({}), "1920x1080", one_home);
        Driver second(emulated({}), "1920x1080", one_home);
        for (const auto& [window, value] : {std::pair(&first, "7"), std::pair(&second, "9")}) {
            window->click("edit");
            window->click("editor");
            go_to_end_of_line(*window, 5);
            window->xdotool({"type", fmt::format(" if (i == 0) c[0] = {};", value)});
            ASSERT_TRUE(window->reads("c[0]", value));
        }
    }
    Driver first(emulated({}), "1920x1080", one_home);
    EXPECT_TRUE(first.reads("c[0]", "7"));
    Driver second(emulated({}), "1920x1080", one_home);
    EXPECT_TRUE(second.reads("c[0]", "9"));
}

TEST(WindowEditing, ALessonIsEditedUndoneAndResetAndEditsSurviveAKill) {
    Driver window({"--backend", "emulator"});
    window.click("edit");
    window.click("editor");
    go_to_end_of_line(window, 3);
    window.press("Return");
    window.xdotool({"type", "i = 20 - i;"});
    EXPECT_TRUE(window.shows("inspector", "Block 0, thread 7"));
    window.press("ctrl+z", 2);
    EXPECT_TRUE(window.shows("source", "i = 20 5")) << "two words are gone, up to the next line's number";
    EXPECT_TRUE(window.shows("remarks", "expected"));
    window.press("ctrl+y", 2);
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

TEST(WindowEditing, TheEditorIsWideDedentsAndWaitsWithItsWarnings) {
    Driver window(emulated({}), "1280x720");
    window.press("F2");
    window.press("ctrl+a");
    const std::string line = "// " + std::string(87, 'm');
    window.paste(line + "\n__global__ void add(const int* a, const int* b, int* c, int n) {\n  if (n > 0) {");
    ASSERT_TRUE(window.shows("source", line));
    EXPECT_EQ(window.blemishes(), "");

    window.press("Return");
    window.xdotool({"type", "c[threadIdx.x] = 5;"});
    for (int brace = 0; brace < 2; ++brace) {
        window.press("Return");
        window.press("braceright");
    }
    ASSERT_TRUE(window.reads("c[3]", "5"));
    std::vector<std::string> braces;
    for (const Text& text : window.texts()) {
        if (text.panel == "source" && trimmed(text.text) == "}") braces.push_back(text.text);
    }
    EXPECT_EQ(braces, (Words{"  }", "}"}));

    // Each key renews the patience, so the mistake is compiled long before that ends.
    window.press("Up");
    window.press("End");
    window.press("x");
    for (int key = 0; key < 4; ++key) {
        window.xdotool({"sleep", "0.3", "key", "x"});
        EXPECT_EQ(window.text_of("remarks").find("Line"), std::string::npos);
    }
    EXPECT_TRUE(window.shows("remarks", "Line 5"));
}

TEST(UndoHistory, TakesBackAWordAPasteOrARunOfDeletionsAtOnce) {
    ui::UndoHistory history;
    std::string text;
    const auto change = [&](const std::string& to, bool is_typed) {
        history.note(text, {to, to.size()}, is_typed);
        text = to;
    };
    for (const char letter : std::string("int sum")) change(text + letter, true);
    change("int sum = a + b;", false);
    for (int letter = 0; letter < 3; ++letter) change(text.substr(0, text.size() - 1), false);

    Words undone;
    while (const auto before = history.undo({text, 0})) undone.push_back(text = before->text);
    EXPECT_EQ(undone, (Words{"int sum = a + b;", "int sum", "int ", ""}));
    text = history.redo({text, 0}).value().text;
    EXPECT_EQ(text, "int ");
    change("int x", true);
    EXPECT_FALSE(history.redo({text, 0})) << "a new edit ends what could be redone";
}

TEST(WindowEditing, AnOwnKernelTakesAnyViewThatSuitsItAndShowsAllItsSharedArrays) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cu", R"(__constant__ int weights[2];
__device__ int bias;
__global__ void k(const int* in, int* out) {
  __shared__ int first[8], second[8], third[8];
  int t = threadIdx.x;
  first[t] = second[t] = third[t] = in[t];
  for (int half = 4; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) first[t] += first[t + half];
  }
  if (t == 0) out[0] = first[0] * weights[1] + bias + second[0] + third[0];
})");
    Driver window(emulated({file, "--view", "arrays", "--grid", "1", "--block", "8", "--arg", "in=i32[8]=iota", "--arg",
                            "out=i32[1]=zeros"}));
    window.type_into("value:weights", "0, 10");
    window.type_into("value:bias", "3");
    EXPECT_TRUE(window.reads("out[0]", "283"));
    for (const char* cell : {"shared first[7]", "shared second[7]", "shared third[7]"})
        EXPECT_TRUE(window.reads(cell, "7")) << cell;
    window.type_into("value:weights", "1, 2, 3");
    EXPECT_TRUE(window.shows("launch", "weights: "));

    window.click("view choice");
    window.click("view choice:Tree");
    EXPECT_TRUE(window.shows("picture", "round 3"));
    const Finished refused = run_warplens(emulated({"shot", file, "--view", "image", "-o", scratch / "a.png"}));
    EXPECT_EQ(refused.status, 2);
    EXPECT_MENTIONS(refused.err, "the views that suit this launch are arrays");
}

TEST(WindowEditing, AKernelThatEndsTooSoonSaysSoAndBorrowsNoPicture) {
    const Scratch scratch;
    Driver window(emulated({}));
    choose_file(window, "ctrl+o", scratch.write("k.cu", "__global__ void k(int* p) { p[0] = 1;"));
    EXPECT_TRUE(window.shows("remarks", "expected a \"}\""));
    EXPECT_TRUE(window.eventually([&] { return !window.controls().contains("c[0]"); }));
}

}  // namespace
}  // namespace warplens::testing
