// Guided steps and presenting, in the real window.
#include <regex>

#include "base/files.h"
#include "formats/catalogue.h"
#include "support/driver.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

bool contains(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

/// As the window shows it.
std::string without_backticks(std::string text) {
    std::erase(text, '`');
    return text;
}

std::string without_spaces(std::string text) {
    std::erase(text, ' ');
    return text;
}

TEST(StepsWindow, BeginOnRequestAndTakeEachKindOfGuess) {
    Driver window(emulated({}));
    EXPECT_TRUE(window.reads("c[20]", "231"));
    EXPECT_FALSE(contains(window.text_of("steps"), "Predict"));

    window.click("start steps");
    ASSERT_TRUE(window.shows("picture", "Before the launch"));
    window.click("next question");
    EXPECT_TRUE(window.shows("launch", "add<<<3, 8>>>"));
    EXPECT_TRUE(window.reads("a[20]", "21"));
    EXPECT_TRUE(window.reads("c[20]", ""));
    EXPECT_EQ(window.text_of("results") + window.text_of("inspector"), "");
    window.click("choice 0");
    EXPECT_TRUE(
        window.shows("steps", "without the bounds check? Not quite. You said: Nothing. They read and write past"));
    EXPECT_TRUE(window.shows("picture", "9 accesses are out of bounds"));

    window.click("next");
    window.click("next question");
    window.press("bracketright");
    window.drag("slider:n", 0.2, 0.8);
    window.press("5");
    EXPECT_TRUE(window.shows("launch", "add<<<2, 8>>>(a, b, c, 21)")) << "a question's launch holds still";
    window.press("Return");
    EXPECT_TRUE(window.shows("steps", "Right. The last 5 elements"));
    window.click("leave steps");
    EXPECT_TRUE(window.reads("c[20]", "231"));

    window.click("course");
    window.click("course:indexing-2d");
    window.click("start steps");
    ASSERT_TRUE(window.shows("picture", "Before the launch"));
    window.click("img[27]");
    EXPECT_TRUE(window.shows("steps", "Right. The one at x ="));
}

TEST(StepsWindow, TheFirstScreenInvitesAndKeepsItsJargonBack) {
    Driver window(emulated({}));
    ASSERT_TRUE(window.shows("facts", "a plain loop on the CPU is faster") && window.settles());
    for (const Text& text : window.texts())
        EXPECT_FALSE(std::regex_search(text.text, std::regex("L2|\\bSM|ccupancy|register|GB/s"))) << text.text;
    EXPECT_LT(window.place_of("start steps").y, window.place_of("view").y);
    window.click("details");
    EXPECT_TRUE(window.shows("facts", "occupancy"));
    EXPECT_FALSE(window.controls().contains("cold")) << "only a GPU has a cache to empty";

    window.click("start steps");
    EXPECT_TRUE(window.eventually([&] { return !window.controls().contains("slider:grid.x"); }));
    window.click("all sliders");
    EXPECT_TRUE(window.eventually([&] { return window.controls().contains("slider:grid.x"); }));
    window.kill_and_restart();
    EXPECT_GT(window.place_of("start steps").y, window.place_of("view").y) << "who has begun needs no banner";
}

TEST(StepsWindow, ATermExplainsItselfUnderThePointer) {
    Driver window(emulated({}));
    ASSERT_TRUE(window.settles());
    const std::vector<Text> texts = window.texts();
    const auto label = std::ranges::find(texts, "Threads per block", &Text::text);
    ASSERT_NE(label, texts.end());
    const auto point_at = [&](int x) {
        window.xdotool({"mousemove", std::to_string(label->place.x + x), std::to_string(label->place.y + 10)});
    };
    point_at(10);
    EXPECT_TRUE(window.shows("launch", "Thread: one run of the kernel"));
    point_at(label->place.width - 10);
    EXPECT_TRUE(window.shows("launch", "Block: a group of up to 1,024 threads"));
}

TEST(StepsWindow, EachPictureProvesItsAnswer) {
    for (const auto& [lesson, step, words] :
         {std::tuple{"hardware", "shared", "32 empty: no shared memory left"},
          {"hardware", "occupancy", "32 empty: 32 blocks at most"},
          {"hardware", "divergence", "lanes are busy in 77%"},
          {"coalescing", "transpose", "requests take 4 sectors and 32 sectors"},
          {"volume", "count", "idle threads"},
          {"transfers", "managed", "pages move in"},
          {"matmul", "saved", "864 global reads for 288 elements of input: 3 for each"},
          {"convolution", "tiled", "writes 128 pixels and needs 240"},
          {"softmax", "small", "0.09 0.245 0.665"}}) {
        Driver window(emulated({lesson, "--preset", step, "--present"}), "1280x720");
        EXPECT_TRUE(window.shows("picture", words)) << lesson << " " << step;
    }
}

TEST(StepsWindow, OnlyKernelsThatDoTheSameWorkStandSideBySide) {
    Driver window(emulated({"coalescing"}));
    window.press("a");
    EXPECT_TRUE(window.shows("picture", "Copy down columns"));
    window.press("a");
    EXPECT_TRUE(window.eventually([&] { return !contains(window.text_of("picture"), "Global reads"); }));
}

TEST(StepsWindow, AHeldKeyTurnsOnePage) {
    Driver window(emulated({}), "1280x720");
    const auto hold = [&](const std::string& key) { window.xdotool({"keydown", key, "sleep", "1", "keyup", key}); };
    hold("Next");
    ASSERT_TRUE(window.settles());
    EXPECT_TRUE(window.shows("steps", "A kernel is a function"));
    EXPECT_TRUE(window.shows("picture", "Before the launch"));
    hold("n");
    window.press("Next");
    EXPECT_TRUE(window.shows("steps", without_backticks(built_in_lessons().at(1)->steps.front().question)));
}

TEST(StepsWindow, PageKeysWalkThemWhilePresenting) {
    Driver window(emulated({}), "1280x720");
    window.press("F5");
    EXPECT_TRUE(window.shows("launch", "Vector add"));
    EXPECT_TRUE(window.shows("evidence", "i = 1 * 8 + 5 = 13"));
    EXPECT_EQ(window.text_of("top") + window.text_of("inspector") + window.text_of("steps"), "");
    window.press("Next", 4);
    EXPECT_TRUE(window.shows("picture", "9 accesses are out of bounds"));
    EXPECT_TRUE(window.shows("evidence", "Out of bounds"));
    window.press("Next", 2);
    EXPECT_TRUE(window.shows("picture", "3 threads are idle"));
    window.press("Prior", 2);
    EXPECT_TRUE(window.shows("steps", "They read and write past the end"));

    window.press("bracketright");
    EXPECT_TRUE(window.shows("launch", "add<<<2, 16>>>"));
    window.press("r");
    EXPECT_TRUE(window.shows("launch", "add<<<3, 8>>>"));
    window.press("question");
    EXPECT_TRUE(window.shows("keys", "Reset the lesson"));
    window.press("Escape", 2);
    EXPECT_TRUE(window.shows("top", "Whole course"));
}

TEST(StepsWindow, TheDevicePageGoesWithItsStep) {
    for (const auto& [key, title] : {std::pair{"n", "Coalescing"}, {"r", "Hardware"}, {"k", "Hardware"}}) {
        Driver window(emulated({"hardware", "--preset", "device", "--present"}), "1280x720");
        ASSERT_TRUE(window.shows("device", "ompute capability"));
        window.press(key);
        EXPECT_TRUE(window.shows("launch", title));
        EXPECT_TRUE(window.eventually([&] { return !window.text_of("picture").empty(); }));
        EXPECT_EQ(window.text_of("device"), "");
    }
}

TEST(StepsWindow, AClaimAboutSpeedShowsBothTimes) {
    Driver window(emulated({"stencil", "--preset", "not-free", "--present"}), "1280x720");
    const std::string evidence = window.text_of("evidence");
    EXPECT_TRUE(std::regex_search(evidence, std::regex("No tile [0-9.]+ (µs|ms) .* [0-9.]+ (µs|ms) .*recorded on")))
        << evidence;
}

/// The screen of an open question must hold nothing that only the launch could tell.
void expect_no_answer(Driver& window, const Lesson& lesson, const LessonStep& step) {
    const std::set<std::string> allowed{"top", "launch", "picture", "source", "host", "steps"};
    const std::regex counted(
        "idle|writ|\\breads?\\b|sector|wavefront|pass|\\bround|^[Ww]arp|bounds|the end|lost|wrong|[µm]s\\b");
    for (const Text& text : window.texts()) {
        EXPECT_TRUE(allowed.contains(text.panel)) << text.panel << ": " << text.text;
        EXPECT_FALSE(std::regex_search(text.text, std::regex(R"(<<<(dim3\(.*?\)|\d+), (dim3\([^)]*\)|\d+), \d+>>>)")))
            << "the bytes of shared memory count the tile: " << text.text;
        EXPECT_FALSE(text.panel == "picture" && std::regex_search(text.text, counted)) << text.text;
    }
    const std::string code = without_spaces(window.text_of("source") + window.text_of("host"));
    for (const std::string& piece : step.hidden)
        EXPECT_FALSE(piece.size() > 1 && contains(code, without_spaces(piece))) << piece;
    EXPECT_FALSE(step.guess == GuessKind::choice && contains(code, without_spaces(step.right)) &&
                 step.role == StepRole::mend_it);

    const std::string output = lesson.variants[lesson.variant_named(step.variant)].output;
    const auto buffer = std::ranges::find(lesson.buffers, output, &LessonBuffer::name);
    if (buffer == lesson.buffers.end() || buffer->spec.fill != Fill::uninitialised) return;
    for (const auto& [name, place] : window.controls()) {
        for (const Text& text : name.starts_with(output + "[") ? window.texts() : std::vector<Text>{})
            EXPECT_FALSE(place.has_middle_of(text.place)) << name << " shows " << text.text;
    }
}

/// Code, and the values in cells. Line numbers are neither.
void expect_legible_from_afar(Driver& window) {
    std::vector<Place> cells;
    for (const auto& [name, place] : window.controls()) {
        if (name.ends_with(']') || name.starts_with("thread ")) cells.push_back(place);
    }
    for (const Text& text : window.texts()) {
        const bool is_code = (text.panel == "source" || text.panel == "host") &&
                             text.text.find_first_of(";(){}=") != std::string::npos && !text.text.ends_with('.');
        const bool is_value = text.panel == "picture" && std::ranges::any_of(cells, [&](const Place& cell) {
                                  return cell.has_middle_of(text.place);
                              });
        EXPECT_GE(text.size, 12) << text.text;
        EXPECT_TRUE(text.size >= 18 || !(is_code || is_value)) << text.text << " is " << text.size << " pixels high";
    }
}

/// The language, and further options.
class SlidesWindow : public ::testing::TestWithParam<std::pair<std::string, Words>> {};

INSTANTIATE_TEST_SUITE_P(Course, SlidesWindow,
                         ::testing::Values(std::pair{"english", Words{"--backend", "emulator", "--lang", "en"}},
                                           std::pair{"korean", Words{"--backend", "emulator", "--lang", "ko"}},
                                           std::pair{"gpu", Words{"--backend", "gpu", "--lang", "en"}}),
                         [](const auto& walk) { return walk.param.first; });

TEST_P(SlidesWindow, NoQuestionGivesAwayItsAnswerAndEverySlideIsLegible) {
    auto [name, options] = GetParam();
    if (name == "gpu" && !gpu_launcher().has_gpu()) GTEST_SKIP() << "no GPU";
    const Catalogue catalogue = name == "korean" ? load_catalogue("ko") : Catalogue{};
    const auto worded = [&](const std::string& english) {
        return without_backticks(catalogue.empty() ? english : catalogue.at(english));
    };
    options.emplace_back("--present");
    Driver window(options, "1280x720");
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (const LessonStep& step : lesson->steps) {
            SCOPED_TRACE(lesson->id + " " + step.id);
            window.press("Next");
            ASSERT_TRUE(window.shows("steps", worded(step.question)) && window.settles());
            EXPECT_TRUE(contains(window.text_of("picture"), worded("Before the launch")));
            EXPECT_FALSE(contains(window.text_of("steps"), worded(step.answer)));
            expect_no_answer(window, *lesson, step);
            expect_legible_from_afar(window);
            EXPECT_EQ(window.blemishes(), "");

            window.press("Next");
            ASSERT_TRUE(window.shows("steps", worded(step.answer)) && window.settles());
            EXPECT_TRUE(contains(window.text_of("steps"), worded(step.question)));
            EXPECT_TRUE(contains(window.text_of("launch"), worded(lesson->title)));
            expect_legible_from_afar(window);
            EXPECT_EQ(window.blemishes(), "");
        }
        window.press("n");
    }
}

TEST(StepsWindow, NoQuestionGivesAwayItsAnswerAtTheDesk) {
    for (const LessonPtr& lesson : built_in_lessons()) {
        Driver window(emulated({lesson->id}), "1152x648");  // As it opens on a screen of 1280x720.
        for (const LessonStep& step : lesson->steps) {
            SCOPED_TRACE(lesson->id + " " + step.id);
            window.press("Next");
            ASSERT_TRUE(window.shows("steps", without_backticks(step.question)) && window.settles());
            expect_no_answer(window, *lesson, step);
            window.press("Next");
            ASSERT_TRUE(window.shows("steps", without_backticks(step.answer)) && window.settles());
            EXPECT_EQ(window.blemishes(), "");
        }
    }
}

/// Each row of a plan's table gives a title, keys in backticks, and the steps whose answers those keys show.
TEST(StepsWindow, TheLecturePlansWorkKeyByKey) {
    const std::map<std::string, std::string> keysyms{
        {"PageDown", "Next"}, {"Shift+PageDown", "shift+Next"}, {"N", "n"},        {"P", "p"}, {"X", "x"}, {"F2", "F2"},
        {"F5", "F5"},         {"Ctrl+Enter", "ctrl+Return"},    {"Esc", "Escape"}, {"J", "j"}};
    const std::regex row(R"(\| \d+–\d+ \| ([^|]+) \| ([^|]+) \| ([^|]+) \|.*)");
    const std::regex key("`([^`]+)`(?: ×(\\d+))?");
    const std::regex start(R"(Start with `\./run ?(.*)`\.)");
    std::unique_ptr<Driver> opened;
    const std::string plan = read_file(test_data("../docs/lecture.md"));
    int rows = 0;
    for (const std::string_view line : split(plan, '\n')) {
        std::cmatch cells;
        if (std::regex_match(line.begin(), line.end(), cells, start))
            opened = std::make_unique<Driver>(emulated(cells[1] == "" ? Words{} : Words{cells[1]}), "1280x720");
        if (!std::regex_match(line.begin(), line.end(), cells, row)) continue;
        Driver& window = *opened;
        SCOPED_TRACE(line);
        ++rows;
        std::set<std::string> answered;
        for (std::cregex_iterator keys(cells[2].first, cells[2].second, key); keys != std::cregex_iterator(); ++keys) {
            for (int time = 0; time < ((*keys)[2].matched ? std::stoi((*keys)[2]) : 1); ++time) {
                window.press(keysyms.at((*keys)[1]));
                ASSERT_TRUE(window.settles());
                std::smatch position;
                const std::string steps = window.text_of("steps");
                if (window.controls().contains("turn step") &&
                    std::regex_search(steps, position, std::regex("(\\d+) of")))
                    answered.insert(position[1]);
            }
        }
        EXPECT_TRUE(window.shows("launch", cells[1]));
        EXPECT_EQ(answered.empty() ? "None" : joined({answered.begin(), answered.end()}, ", "), cells[3]);
    }
    EXPECT_GE(rows, 24);
}

}  // namespace
}  // namespace warplens::testing
