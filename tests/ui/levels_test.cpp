// Launches that are too long for one row.
#include "support/driver.h"
#include "support/launches.h"
#include "ui/views/levels/folding.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(LevelsWindow);

using ui::Stretch;

TEST(Folding, KeepsTheEndsTheChosenBlockAndThoseWithFaults) {
    const std::vector<BlockRun> runs{{0, 700}, {700, 1, 0, true}, {701, 298}, {999, 1, 24}};
    EXPECT_EQ(ui::folded(1000, ui::telling_blocks(1000, 300, runs), 8.5F),
              (std::vector<Stretch>{{0, 1}, {1, 299}, {300, 1}, {301, 399}, {700, 1}, {701, 298}, {999, 1}}));
    EXPECT_EQ(ui::folded(3, ui::telling_blocks(3, 0, {}), 8), (std::vector<Stretch>{{0, 1}, {1, 1}, {2, 1}}));
    EXPECT_EQ(ui::folded(1, ui::telling_blocks(1, 0, {}), 0), (std::vector<Stretch>{{0, 1}}));
}

TEST_P(LevelsWindow, AMillionElementsOpenAsGridBlockAndCells) {
    Driver window({"vector-add", "--arg", "n=1000000", "--block", "256", "--select", "c:773", "--backend", GetParam()});
    window.point("lesson:stencil");
    EXPECT_TRUE(window.shows("picture", "more, all like these"));
    EXPECT_TRUE(window.shows("picture", "192 idle"));
    EXPECT_TRUE(window.shows("picture", "warp 7"));
    EXPECT_TRUE(window.reads("thread 773", "5"));
    EXPECT_TRUE(window.reads("c[773]", "8514"));
    EXPECT_TRUE(window.shows("picture", "= 3 * 256 + 5 = 773"));

    window.click("block 3906");
    EXPECT_TRUE(window.shows("inspector", "Block 3906, thread 5"));
    window.press("shift+Up");
    EXPECT_TRUE(window.shows("inspector", "Block 3905, thread 5"));
    window.click("warps", 0.999);
    EXPECT_TRUE(window.shows("inspector", "Block 3905, thread 255"));
    window.drag("grid rail", 0.9, 0);
    EXPECT_TRUE(window.shows("inspector", "Block 0, thread 255"));

    window.type_into("go to", "500,000");
    EXPECT_TRUE(window.reads("c[500000]", "5500011"));
    EXPECT_TRUE(window.shows("inspector", "Block 1953, thread 32"));
    window.pull("c[500000]", 3 * window.place_of("c[500000]").width, 0);
    EXPECT_TRUE(window.reads("c[499999]", "5500000"));
    window.type_into("go to", "1000000");
    EXPECT_TRUE(window.shows("notice", "The array c has 1,000,000 elements"));

    window.press("m");
    EXPECT_TRUE(window.shows("picture", "A row is as long as"));
    window.point("view");
    for (const char* row : {"3,072 a row", "2,304 a row"}) {
        window.xdotool({"click", "4"});
        EXPECT_TRUE(window.shows("picture", row)) << "zoomed rows are whole blocks too";
    }
}

TEST_P(LevelsWindow, AFaultyBlockInAPastedKernelStaysInView) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cu", R"(__global__ void k(int* out) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  out[at] = at;
  if (at == 70000) out[-1] = 0;
})");
    Driver window({file, "--grid", "1000", "--block", "128", "--arg", "out=i32[128000]", "--backend", GetParam()});
    EXPECT_TRUE(window.shows("picture", "at = blockIdx.x * blockDim.x + threadIdx.x"));
    window.click("block 546");
    EXPECT_TRUE(window.shows("inspector", "Block 546, thread 0"));
    EXPECT_TRUE(window.reads("out[69888]", "69888"));
}

TEST_P(LevelsWindow, AThreadsPassesLeadToItsElements) {
    Driver window({"grid-stride", "--arg", "n=100000", "--grid", "4", "--block", "256", "--select", "c:5", "--backend",
                   GetParam()});
    EXPECT_TRUE(window.shows("picture", "98 passes"));
    EXPECT_TRUE(window.reads("pass 1", "c[1029]"));
    window.click("pass 97");
    EXPECT_TRUE(window.reads("c[99333]", "1092674"));
    EXPECT_TRUE(window.shows("inspector", "Block 0, thread 5"));

    window.type_into("value:n", "5000");
    window.click("block 1");
    EXPECT_TRUE(window.reads("c[261]", "2882")) << "that pass is gone, so the rows go back to the first";
}

TEST_P(LevelsWindow, EverySizeHasLegibleCellsAndNoTextInAnother) {
    Driver window({"--backend", GetParam()}, "1280x720");
    for (const char* elements : {"21", "1000", "1000000"}) {
        for (const char* threads : {"1024", "256", "8"}) {
            SCOPED_TRACE(fmt::format("{} elements, {} threads", elements, threads));
            window.type_into("value:n", elements);
            window.type_into("value:block.x", threads);
            ASSERT_TRUE(window.shows("launch", fmt::format(", {}>>>", threads)));
            ASSERT_TRUE(window.shows("launch", fmt::format("(a, b, c, {})", elements)));
            ASSERT_TRUE(window.settles());
            EXPECT_TRUE(window.reads("c[13]", "154"));
            EXPECT_EQ(window.blemishes(), "");
        }
    }
}

TEST_P(LevelsWindow, ABlocksBarHasAStripeAThreadOrElseOneAWarp) {
    for (const auto& [size, stripes] : {std::pair{"1280x720", 7}, {"1920x1080", 7 * 32}}) {
        Driver window({"grid-stride", "--block", "256", "--backend", GetParam()}, size, {with_pixels});
        ASSERT_TRUE(window.shows("picture", "warp 7"));
        ASSERT_TRUE(window.settles());
        const Place bar = window.place_of("warps");
        const int y = bar.y + bar.height / 2;
        // Only the first warp works, so the other seven have one colour.
        const u32 idle = window.screen().pixel(bar.x + bar.width - 2, y);
        int stretches = 0;
        bool was_idle = false;
        for (int x = bar.x; x < bar.x + bar.width; ++x) {
            const bool is_idle = window.screen().pixel(x, y) == idle;
            if (is_idle && !was_idle) ++stretches;
            was_idle = is_idle;
        }
        EXPECT_EQ(stretches, stripes) << size;
    }
}

TEST_P(LevelsWindow, AReadPastTheEndOfAShorterInputStandsUnderItsThread) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cu", R"(__global__ void k(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
})");
    Driver window({file, "--grid", "4", "--block", "256", "--arg", "in=i32[1000]=iota", "--arg", "out=i32[1024]",
                   "--select", "in:1000", "--backend", GetParam()});
    for (const char* cell : {"in[999]", "out[999]"})
        EXPECT_EQ(window.place_of(cell).x, window.place_of("thread 999").x);
}

}  // namespace
}  // namespace warplens::testing
