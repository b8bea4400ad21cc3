// The Speed view, in the real window.
#include "support/driver.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

TEST(SpeedView, FollowsTheSlidersAndTriesItsAdvice) {
    Driver window(emulated({"grid-stride", "--grid", "8", "--block", "256", "--arg", "n=1000000"}));
    EXPECT_TRUE(window.shows("facts", "estimated for an NVIDIA H200"));
    window.click("show:Speed");
    EXPECT_TRUE(window.shows("speed", "Warps wait for memory"));
    EXPECT_TRUE(window.shows("speed", "holds 1 block: 8 of its 64 warp slots"));
    EXPECT_TRUE(window.shows("source", "share of the time"));
    EXPECT_TRUE(window.shows("advice", "More warps would hide the wait"));
    window.click("keep");
    window.press("bracketright");
    EXPECT_TRUE(window.shows("speed", "holds 1 block: 16 of its 64 warp slots"));

    window.click("try 0");
    EXPECT_TRUE(window.shows("speed", "64 of its 64 warp slots"));
    window.click("keep");
    window.click("neighbour 64");
    EXPECT_TRUE(window.shows("launch", "<<<64, 512>>>"));
    window.click("kept 0");
    EXPECT_TRUE(window.shows("launch", "<<<8, 256>>>"));

    window.click("gpu");
    window.click("gpu:NVIDIA T4");
    EXPECT_TRUE(window.shows("speed", "never checked against hardware"));
    EXPECT_TRUE(window.shows("speed", "8 of its 32 warp slots"));
    EXPECT_TRUE(window.settles());
    EXPECT_EQ(window.blemishes(), "");
    window.press("f");
    EXPECT_TRUE(window.shows("picture", "2,048 threads"));
}

TEST(SpeedView, FitsPresentedAndInKorean) {
    Driver window(emulated({"coalescing", "--variant", "tiled", "--speed", "--large", "--present", "--lang", "ko"}),
                  "1280x720");
    EXPECT_TRUE(window.shows("advice", "뱅크 충돌을 피하세요"));
    EXPECT_TRUE(window.settles());
    EXPECT_EQ(window.blemishes(), "");
    window.press("l");
    EXPECT_TRUE(window.shows("speed", "Recorded on an NVIDIA H200"));
    EXPECT_EQ(window.blemishes(), "");
}

}  // namespace
}  // namespace warplens::testing
