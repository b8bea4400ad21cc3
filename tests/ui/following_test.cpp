// Following the data in the real window: ties, tiles, two kernels side by side, and a filter to edit.
#include "support/driver.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(FollowingWindow);

TEST_P(FollowingWindow, TilesGoRoundByRoundAndTheSumGrows) {
    Driver window({"matmul", "--backend", GetParam()});
    EXPECT_TRUE(window.shows("picture", "Block (1, 2), round 2 of 3: each loaded element is used 4 times."));
    EXPECT_TRUE(window.shows("picture", "+ 1 * 5 + 2 * 2 + 3 * 4 + 4 * 1 = 80"));
    EXPECT_TRUE(window.shows("picture", "the 24 elements that c[114] comes from"));
    window.press("j", 2);
    EXPECT_TRUE(window.shows("picture", "round 3 of 3"));
    window.click("stage:store");
    EXPECT_TRUE(window.shows("picture", "= 143"));
    window.click("a[113]");
    EXPECT_TRUE(window.shows("picture", "the 12 elements that a[113] goes into"));
}

TEST_P(FollowingWindow, TwoKernelsStandSideBySideAndFollowTheSliders) {
    Driver window({"matmul", "--backend", GetParam()}, "1280x720");
    window.press("a");
    EXPECT_TRUE(window.shows("picture", "Global reads 3,456"));
    EXPECT_TRUE(window.shows("picture", "Global reads 864"));
    window.type_into("value:TILE", "6");
    EXPECT_TRUE(window.shows("picture", "Global reads 576"));
    ASSERT_TRUE(window.settles());
    EXPECT_EQ(window.blemishes(), "");
    window.press("b");
    EXPECT_TRUE(window.shows("picture", "not started"));
    window.press("End");
    EXPECT_TRUE(window.shows("picture", "= 143"));
}

TEST_P(FollowingWindow, NoRulerNamesOneBlockForWhatSeveralRead) {
    Driver window({"matmul", "--backend", GetParam()});
    window.click("colour:Reads");
    window.press("a");
    ASSERT_TRUE(window.shows("picture", "Global reads 864") && window.shows("picture", "Global reads 3,456") &&
                window.settles());
    // On each side, blockIdx.x picks the columns of b and c, and blockIdx.y the rows of a and c.
    for (const std::string name : {"blockIdx.x", "blockIdx.y"}) {
        const auto is_ruler = [&](const auto& text) { return text.panel == "picture" && text.text == name; };
        EXPECT_EQ(std::ranges::count_if(window.texts(), is_ruler), 4) << name;
    }
}

TEST_P(FollowingWindow, NoRulerFollowsReadsThatWrapRoundTheEdge) {
    Driver window({"convolution", "--preset", "unguarded", "--backend", GetParam()});
    ASSERT_TRUE(window.shows("picture", "reads of in") && window.settles());
    const auto is_ruler = [](const auto& text) { return text.panel == "picture" && text.text == "blockIdx.x"; };
    EXPECT_EQ(std::ranges::count_if(window.texts(), is_ruler), 1) << "only the output has one";
}

TEST_P(FollowingWindow, ALargeTreeShowsItsLastSums) {
    Driver window({"reduction", "--block", "256", "--arg", "n=256", "--backend", GetParam()}, "1280x720");
    // 1 to 7 over and over: the sums of the even and the odd elements, and then of all.
    EXPECT_TRUE(window.shows("picture", "508, 510"));
    EXPECT_TRUE(window.shows("picture", "1018"));
    ASSERT_TRUE(window.settles());
    EXPECT_EQ(window.blemishes(), "");
}

TEST_P(FollowingWindow, ThreadsThatOnlyLoadATileAreNamedAsWorking) {
    Driver window({"convolution", "--variant", "tiled", "--block", "16,16", "--backend", GetParam()});
    EXPECT_TRUE(window.shows("picture", "working threads, over the edge"));
}

TEST_P(FollowingWindow, TheFilterIsEditedWeightByWeight) {
    Driver window({"convolution", "--backend", GetParam()});
    EXPECT_TRUE(window.reads("value:filter:4", "1"));
    window.click("FILTER:Sharpen");
    EXPECT_TRUE(window.reads("value:filter:4", "9"));
    window.type_into("value:filter:0", "-99");
    EXPECT_TRUE(window.reads("value:filter:0", "-99") && window.reads("value:filter:4", "9"));
    window.click("FILTER:Sharpen");
    EXPECT_TRUE(window.reads("value:filter:0", "-1"));
    window.click("FILTER:Edges");
    EXPECT_TRUE(window.reads("value:filter:0", "-1") && window.reads("value:filter:4", "8"));
}

}  // namespace
}  // namespace warplens::testing
