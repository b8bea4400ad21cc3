// From a wrong number to its cause, in the real window.

#include "render/palette.h"
#include "support/driver.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

struct PlantedBug {
    std::string file;
    std::string headline;
    Words further_clicks;
    std::string evidence;  ///< A control that shows the cause.
};

TEST(WrongNumbersWindow, LeadsToEachPlantedBugInUnderTenClicks) {
    for (const auto& [file, headline, further_clicks, evidence] : std::vector<PlantedBug>{
             {"blur-stays-in-block", "Each is written by a thread 0.", {}, "odd t > 0 in thread 0"},
             {"blur-drops-last-row",
              "All lie in the last 2 rows.",
              {"watch v < height - 1 on line 22", "stop at line 22", "continue", "continue", "continue"},
              "odd v < height - 1 in thread 9"},
             {"histogram-skips-a", "It is the first element. No thread writes it.", {}, "odd letter > 0 in thread 0"},
             {"histogram-merges-too-few", "No thread writes it.", {}, "odd t < BINS - 1 in thread 15"},
             {"sum-ends-early", "add up to 4520, where sumOnCpu gives 9045.", {}, "odd t < stride in thread 1"}}) {
        SCOPED_TRACE(file);
        Driver window(emulated({test_data("data/wrong_numbers/" + file + ".cu")}));
        window.click("reference");
        window.click("reference:" + file.substr(0, file.find('-')) + "OnCpu");
        ASSERT_TRUE(window.shows("picture", headline));
        window.click("first difference");
        window.click("stop at store");
        // A condition is clicked on its sign, since its variables can be watched too.
        for (const std::string& control : further_clicks) window.click(control, 0.18);
        EXPECT_TRUE(window.eventually([&] { return window.controls().contains(evidence); }));
        EXPECT_EQ(window.blemishes(), "");
    }
}

TEST(WrongNumbersWindow, StopsGoesOnAndLetsGo) {
    Driver window(emulated({test_data("data/wrong_numbers/sum-ends-early.cu")}), "1280x720");
    window.click("stop at line 12");
    ASSERT_TRUE(window.shows("picture", "Every thread of block 0 has just run line 12, for the first time."));
    window.click("next line");
    EXPECT_TRUE(window.shows("picture", "line 13"));
    window.click("stop at line 15");
    window.press("Right", 6);
    EXPECT_TRUE(window.shows("picture", "visit 5, the last."));
    window.click("back");
    EXPECT_TRUE(window.shows("picture", "line 15: visit 4."));
    EXPECT_EQ(window.blemishes(), "");
    window.press("Escape");
    EXPECT_TRUE(window.shows("picture", "Step a block"));
}

TEST(WrongNumbersWindow, AFileThatDoesNotCompileLeavesNoLaunchInThePanel) {
    const Scratch scratch;
    Driver window(emulated({"vector-add"}));
    ASSERT_TRUE(window.shows("launch", "add<<<"));
    window.press("ctrl+o");
    window.type_into("file name", scratch.write("bad.cu", "__global__ void k(int* a) { a[0] = ; }"));
    ASSERT_TRUE(window.shows("picture", "does not compile"));
    EXPECT_EQ(window.text_of("launch"), "Launch ");
}

TEST(WrongNumbersWindow, DrawsNansInfinitiesAndValues) {
    const Scratch scratch;
    const std::string code =
        "__global__ void k(float* out) { float x = threadIdx.x; out[threadIdx.x] = x / (x * (x - 1)); }";
    Driver window(emulated({scratch.write("bad.cu", code)}), "1920x1080", {with_pixels});
    EXPECT_TRUE(window.has_colour("out[0]", palette::not_a_number, 0.1, 0.5));
    EXPECT_TRUE(window.has_colour("out[1]", palette::infinity, 0.1, 0.5));
    EXPECT_TRUE(window.shows("picture", "not a number"));
    window.press("c", 5);
    EXPECT_TRUE(window.has_colour("out[2]", palette::values.back()));
    EXPECT_TRUE(window.has_colour("out[7]", palette::values.front()));
}

TEST(WrongNumbersWindow, TheLegendOfTilesNamesAnInfinity) {
    Driver window(emulated({"matmul"}));
    window.click("edit");
    window.press("ctrl+a");
    window.paste("__global__ void matmul(const float* a, const float* b, float* c, int n) { c[0] = a[0] / 0.0f; }");
    EXPECT_TRUE(window.eventually([&] { return std::ranges::count(window.texts(), "infinity", &Text::text) == 1; }));
}

TEST(WrongNumbersWindow, FollowsAProgramsArraysFromLaunchToLaunch) {
    const Scratch scratch;
    Driver window(emulated({scratch.write(
        "passes.cu", R"(__global__ void count(int* a) { int i = blockIdx.x * blockDim.x + threadIdx.x; a[i] = 100 + i; }
__global__ void twice(const int* a, int* b) { int i = blockIdx.x * blockDim.x + threadIdx.x; b[i] = 2 * a[i]; }
int h[16];
void fetch(const int* from, cudaEvent_t done) { cudaEventRecord(done); cudaMemcpy(h, from, sizeof h, cudaMemcpyDeviceToHost); }
int main() {
  int *a, *b; cudaMalloc(&a, sizeof h); cudaMalloc(&b, sizeof h);
  cudaEvent_t done; cudaEventCreate(&done);
  count<<<2, 8>>>(a); fetch(a, done);
  twice<<<2, 8>>>(a, b); fetch(b, done);
  cudaFree(a); cudaFree(b);
})")}));
    window.click("run program");
    ASSERT_TRUE(window.shows("program", "The program made 2 launches"));
    EXPECT_EQ(window.text_of("program").find("cudaEvent"), std::string::npos);
    EXPECT_EQ(window.text_of("program").find("cudaMemcpy ×2"), std::string::npos);
    window.click("array b");
    EXPECT_TRUE(window.shows("program", "b after launch 2"));
    EXPECT_TRUE(window.shows("program", "216"));
    EXPECT_EQ(window.blemishes(), "");

    window.click("open launch");
    window.click("a[5]");
    EXPECT_TRUE(window.shows("inspector", "a[5] = 105 comes from launch 1, of count, on line 8."));
    window.type_into("value:block.x", "4");
    EXPECT_TRUE(window.shows("launch", "<<<4, 4>>>"));
}

}  // namespace
}  // namespace warplens::testing
