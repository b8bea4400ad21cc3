// How the window shares out its room, and keyboards other than the American.
#include "platform/paths.h"
#include "support/driver.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

TEST(RoomWindow, PanelsResizeAndFoldAndStaySo) {
    Driver window(emulated({}));
    const Place before = window.place_of("view");
    window.pull("resize:code", -120, 0, 0.5, 0.2);
    window.click("fold:results");
    window.point("lesson:stencil");
    const auto has_changed = [&] {
        const Place now = window.place_of("view");
        return std::abs(before.width - now.width - 120) < 4 && now.height > before.height + 150 &&
               window.text_of("results").empty();
    };
    EXPECT_TRUE(window.eventually(has_changed));
    ASSERT_TRUE(window.settles());
    window.kill_and_restart();
    EXPECT_TRUE(window.eventually(has_changed));

    window.click("fold:results");
    window.click("tab:output");
    EXPECT_TRUE(window.eventually([&] { return window.place_of("tab:output").y > 1080 * 0.85; }))
        << "an empty tab takes little room";
}

TEST(RoomWindow, ALargerWindowShowsMoreCells) {
    const auto cells_at = [](const std::string& size) {
        Driver window(emulated({"vector-add", "--arg", "n=1000", "--block", "256"}), size);
        const auto is_cell = [](const auto& control) { return control.first.starts_with("c["); };
        return std::pair(std::ranges::count_if(window.controls(), is_cell), window.place_of("tab:timing").height);
    };
    const auto [cells, text_height] = cells_at("1920x1080");
    const auto [more_cells, same_height] = cells_at("2560x1440");
    EXPECT_GT(more_cells, cells);
    EXPECT_EQ(same_height, text_height);
}

TEST(KeyboardWindow, SignsGoByWhatTheyTypeAndNotByWhereTheyLie) {
    if (platform::environment("WARPLENS_TEST_DISPLAY")) GTEST_SKIP() << "the display's layout is not the test's own";
    Driver window(emulated({"brighten"}));
    ASSERT_EQ(Process({"setxkbmap", "-display", window.screen().name(), "de"}).wait().status, 0);
    window.click("image");  // Zooming closes in on the selection, and the test needs the image's middle in view.
    window.point("lesson:stencil");
    const int width = window.place_of("image").width;
    const auto is_zoomed = [&](int times) {
        return window.eventually([&] { return std::abs(window.place_of("image").width - width * times) <= times; });
    };
    window.press("35");  // This key has ] on an American keyboard, and + on a German one.
    EXPECT_TRUE(is_zoomed(2));
    window.press("KP_Add");
    EXPECT_TRUE(is_zoomed(4));
    window.press("KP_Subtract", 2);
    EXPECT_TRUE(is_zoomed(1));
    EXPECT_TRUE(window.reads("value:block.x", "16"));
}

}  // namespace
}  // namespace warplens::testing
