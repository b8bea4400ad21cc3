// The files of warplens 0.1.0, in data/format_1, must open whole in every later version. These tests see the program
// only from outside, so that they outlast its internals.
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/files.h"
#include "support/driver.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

using Json = nlohmann::json;

std::string released(const std::string& name) {
    return test_data("data/format_1/" + name).string();
}

Words spec(const std::string& name) {
    return {released("scenes/" + name + ".toml"), "--backend", "emulator"};
}

Words lesson(const std::string& id, Words options = {}) {
    options.insert(options.begin(), {id, "--lessons", released("lessons"), "--backend", "emulator"});
    return options;
}

/// What `warplens run` reports, with the final values of one buffer.
class Report {
public:
    Report(Words arguments, const std::string& buffer) {
        arguments.insert(arguments.begin(), "run");
        arguments.insert(arguments.end(), {"--json", "--dump", buffer + "=" + scratch_ / "dump.npy"});
        const Finished done = run_warplens(arguments);
        EXPECT_EQ(done.err, "");
        status_ = done.status;
        json_ = Json::parse(done.out);
    }

    [[nodiscard]] int status() const { return status_; }
    const Json& operator[](const char* key) const { return json_.at(key); }
    /// The grid and then the block.
    [[nodiscard]] Json launch() const { return {json_.at("launch").at("grid"), json_.at("launch").at("block")}; }

    /// Each argument's "spec" or "origin", by its name.
    [[nodiscard]] Json arguments(const char* field) const {
        Json found;
        for (const auto& [name, argument] : json_.at("arguments").items()) found[name] = argument.at(field);
        return found;
    }

    template <class T>
    [[nodiscard]] std::vector<T> values() const {
        const std::string data = read_file(scratch_ / "dump.npy");
        const size_t start = data.find('\n', 10) + 1;  // NumPy's header ends with a line.
        std::vector<T> values((data.size() - start) / sizeof(T));
        std::memcpy(values.data(), data.data() + start, values.size() * sizeof(T));
        return values;
    }

private:
    Scratch scratch_;
    int status_ = 0;
    Json json_;
};

/// A row for each object of a list, with only these fields.
Json rows(const Json& objects, const Words& fields) {
    Json table = Json::array();
    for (const Json& object : objects) {
        Json row = Json::array();
        for (const std::string& field : fields) row.push_back(object.at(field));
        table.push_back(row);
    }
    return table;
}

Json operator""_as_json(const char* text, size_t /*length*/) {
    return Json::parse(text);
}

const Json& host_step(const Report& report, int line) {
    for (const Json& step : report["host"].at("steps")) {
        if (step.at("line") == line) return step;
    }
    throw std::runtime_error("line " + std::to_string(line) + " of the host program did not run");
}

std::vector<int> multiples(int of, int count) {
    std::vector<int> values;
    for (int index = 1; index <= count; ++index) values.push_back(of * index);
    return values;
}

/// The environment that makes the program use a copy of the released "config" or "state", since it may write there.
Words home_with(const std::string& folder, const Scratch& scratch) {
    std::filesystem::copy(released(folder), scratch / folder, std::filesystem::copy_options::recursive);
    return {"XDG_CONFIG_HOME=" + scratch / "config", "XDG_STATE_HOME=" + scratch / "state", with_pixels};
}

constexpr const char* small = "1280x720";

TEST(ReleasedScenes, ALessonKeepsItsSliders) {
    const Report report(spec("sliders"), "c");
    EXPECT_EQ(report.status(), 0);
    EXPECT_EQ(report.launch(), "[[167, 1, 1], [12, 1, 1]]"_as_json);
    EXPECT_EQ(report.arguments("spec").at("n"), "2000");
    EXPECT_EQ(report["findings"], Json::array());
    EXPECT_EQ(report.values<int>(), multiples(11, 2000));
}

TEST(ReleasedScenes, AnEditedKernelIsStillHeldToItsLessonsReference) {
    const Report report(spec("edited"), "c");
    EXPECT_EQ(report.status(), 1);
    EXPECT_EQ(report.launch(), "[[3, 1, 1], [8, 1, 1]]"_as_json);
    EXPECT_EQ(rows(report["findings"], {"kind", "buffer", "element", "count"}),
              R"([["out-of-bounds", "a", 21, 1], ["out-of-bounds", "b", 21, 1], ["out-of-bounds", "c", 21, 1],
                  ["wrong-result", "c", 0, 21]])"_as_json);
    EXPECT_EQ(report.values<int>(), multiples(21, 21));
}

TEST(ReleasedScenes, AProgramKeepsItsHeaderDefineAndGuesses) {
    const Report report(spec("program"), "out");
    EXPECT_EQ(report.status(), 0);
    EXPECT_EQ(report["kernel"], "scale");
    EXPECT_EQ(report.launch(), "[[2, 1, 1], [4, 1, 1]]"_as_json);
    EXPECT_EQ(report.arguments("spec"),
              R"({"in": "i32[6]=3,1,4,1,5,9", "out": "i32[6]=zeros", "n": "6", "offset": "1"})"_as_json);
    EXPECT_EQ(report.arguments("origin"),
              R"({"in": "given", "out": "guess", "n": "given", "offset": "guess"})"_as_json);
    // The header multiplies by FACTOR, which is defined as 7.
    EXPECT_EQ(report.values<int>(), (std::vector{22, 8, 29, 8, 36, 64}));
}

TEST(ReleasedScenes, APictureKeepsItsPixels) {
    const Report report(spec("picture"), "img");
    EXPECT_EQ(report.status(), 0);
    EXPECT_EQ(report.launch(), "[[2, 1, 1], [2, 2, 1]]"_as_json);
    EXPECT_EQ(report.arguments("spec"), R"({"img": "u8[2,3,4]=picture", "W": "3", "H": "2", "amount": "20"})"_as_json);
    EXPECT_EQ(report.values<unsigned char>(),
              (std::vector<unsigned char>{30,  40,  50,  255, 60,  70,  80,  255, 90,  100, 110, 255,
                                          120, 130, 140, 255, 220, 230, 240, 255, 250, 255, 255, 255}));
}

TEST(ReleasedScenes, AHostProgramKeepsItsLineLeftOutAndItsCopyReversed) {
    const Report report(spec("host"), "data");
    EXPECT_EQ(report.status(), 1);
    EXPECT_EQ(rows(report["host"].at("steps"), {"line"}), "[[3], [4], [5], [6], [7], [8], [9], [11]]"_as_json);
    EXPECT_EQ(rows(report["host"].at("problems"), {"kind", "line"}), R"([["stale", 9], ["leak", 5]])"_as_json);
    EXPECT_EQ(host_step(report, 9).at("output"), "1 2 3 4 5 6 7 8 \n");
}

TEST(ReleasedScenesWindow, AnArrayKeepsItsSelectionZoomColoursAndFit) {
    constexpr unsigned fourth_colour = 0xCC79A7;
    Driver window(spec("sliders"), small, {with_pixels});
    EXPECT_TRUE(window.shows("picture", "Block 166, thread 3 writes c[1995]."));
    EXPECT_TRUE(window.reads("c[1984]", "21835"));
    EXPECT_TRUE(window.reads("c[1999]", "22000"));
    EXPECT_FALSE(window.controls().contains("c[0]"));
    EXPECT_TRUE(window.has_colour("c[1995]", fourth_colour)) << "coloured by thread";
    window.press("bracketright");
    EXPECT_TRUE(window.shows("launch", "add<<<84, 24>>>"));
}

TEST(ReleasedScenesWindow, AnImageKeepsItsCameraItsBeforeAndItsWarpOrder) {
    constexpr double zoom = 20.57;
    Driver window(spec("zoomed_image"), small);
    EXPECT_TRUE(window.shows("launch", "(img, 64, 48, 30)"));
    EXPECT_TRUE(window.shows("inspector", "img[1300] = 190 was stored by block (2, 5), thread (4, 0)"));
    const Place image = window.place_of("image");
    EXPECT_NEAR(image.width, 64 * zoom, 2);

    // The selected pixel, (20, 20), is in the middle, and shows its value from before the launch.
    const double x = image.x + 20.5 * zoom;
    const double y = image.y + 20.5 * zoom;
    const Place view = window.place_of("view");
    EXPECT_NEAR(x, view.x + view.width / 2.0, view.width / 8.0);
    EXPECT_NEAR(y, view.y + view.height / 2.0, view.height / 8.0);
    std::string label;
    for (const auto& [panel, text, place, size, cut_off] : window.texts()) {
        if (std::hypot(place.x + place.width / 2.0 - x, place.y + place.height / 2.0 - y) < zoom / 2) label += text;
    }
    EXPECT_EQ(label, "160");

    window.click("time line:Step a block");
    EXPECT_TRUE(window.shows("picture", "Random"));
}

TEST(ReleasedScenesWindow, AProgramKeepsItsHostCodeAndComments) {
    Driver window(spec("program"));
    EXPECT_TRUE(window.reads("out[5]", "64"));
    EXPECT_TRUE(window.shows("source", "값을 키운다"));
    EXPECT_TRUE(window.shows("source", "atoi"));
}

// The release kept the lesson's own selection, although it lies beyond this small picture.
TEST(ReleasedScenesWindow, ASelectionBeyondThePictureDoesNoHarm) {
    Driver window(spec("picture"), small);
    EXPECT_TRUE(window.shows("picture", "8 threads for 6 pixels"));
    EXPECT_TRUE(window.shows("picture", "220 230 240"));
    EXPECT_EQ(window.text_of("notice"), "");
}

TEST(ReleasedHomeWindow, SettingsGiveTheLanguageThemeAndTextSize) {
    const int usual_height = Driver({"--backend", "emulator"}, small).place_of("tab:timing").height;
    const Scratch scratch;
    Driver window({"--backend", "emulator"}, small, home_with("config", scratch));
    EXPECT_TRUE(window.shows("picture", "스레드"));
    EXPECT_TRUE(window.has_colour("view", 0xFFFFFF, 0.5, 0.005)) << "the light theme";
    EXPECT_NEAR(window.place_of("tab:timing").height, usual_height * 1.2, 2);
    EXPECT_EQ(window.text_of("notice"), "");
    window.click("menu");
    EXPECT_TRUE(window.shows("menu", "120%"));
}

TEST(ReleasedHome, ProgressMarksTheExercisesPassed) {
    const Scratch scratch;
    const Finished done = run_warplens({"exercises", "--lessons", released("lessons")}, home_with("state", scratch));
    EXPECT_EQ(done.err, "");
    Words passed;
    std::istringstream lines(done.out);
    for (std::string line; std::getline(lines, line);) {
        if (line.find("[x]") != std::string::npos) passed.push_back(line.substr(0, line.find(' ')));
    }
    EXPECT_EQ(passed, (Words{"first-index", "cubes"}));
}

TEST(ReleasedHomeWindow, DraftsAndPassesComeBack) {
    const Scratch scratch;
    Driver window(lesson("vector-add"), "1920x1080", home_with("state", scratch));
    EXPECT_TRUE(window.shows("notice", "Your unsaved edits are back"));
    EXPECT_TRUE(window.shows("source", "+ 1000"));
    EXPECT_TRUE(window.reads("c[20]", "1231"));
    window.click("course");
    EXPECT_TRUE(window.shows("course", "A first index: passed"));
    window.click("course:first-index");
    EXPECT_TRUE(window.shows("source", "out[i] = i;"));
    EXPECT_TRUE(window.reads("out[20]", "20"));
}

TEST(ReleasedHomeWindow, TheDraftOfALecturersExerciseComesBack) {
    const Scratch scratch;
    Driver window(lesson("cubes"), small, home_with("state", scratch));
    EXPECT_TRUE(window.shows("exercise", "Store the cube of i in out[i]."));
    EXPECT_TRUE(window.reads("out[9]", "729"));
}

TEST(ReleasedLessons, AllGiveWhatTheyExpect) {
    const Finished done = run_warplens({"lessons", "--lessons", released("lessons"), "--verify"});
    EXPECT_EQ(done.status, 0) << done.err;
    EXPECT_EQ(
        done.out,
        "waiting: as expected\nlayers: as expected\norbit: as expected\nlanding: as expected\ncubes: as expected\n");
}

// Its host program uses `bytes` without declaring it.
TEST(ReleasedLessons, AHostProgramsKernelTakesAsLongAsTheNumberPause) {
    const auto kernel_microseconds = [](const Report& report) {
        const Json& span = host_step(report, 6).at("device_ms");
        return 1000 * (span.at(1).get<double>() - span.at(0).get<double>());
    };
    const Report report(lesson("waiting"), "data");
    EXPECT_EQ(report.status(), 0);
    EXPECT_EQ(report["host"].at("problems"), Json::array());
    EXPECT_EQ(host_step(report, 8).at("output"), "3 6 9 12 15 18 \n");
    EXPECT_NEAR(kernel_microseconds(report), 702, 1);
    EXPECT_NEAR(kernel_microseconds(Report(lesson("waiting", {"--arg", "pause=50"}), "data")), 52, 1);
}

TEST(ReleasedLessons, AnExerciseGivesHintsAndGrades) {
    const auto run = [](Words arguments) {
        arguments.insert(arguments.end(), {"--lessons", released("lessons")});
        return run_warplens(arguments);
    };
    EXPECT_MENTIONS(run({"exercises", "cubes", "--hints", "2"}).out, "Test i < n.");
    const Json right =
        Json::parse(run({"check", "cubes", released("state/warplens/drafts/cubes-answer.cu"), "--json"}).out);
    EXPECT_EQ(right.at("passed"), true);
    EXPECT_EQ(right.at("launches"), 6);
    const Json wrong =
        Json::parse(run({"check", "cubes", released("state/warplens/drafts/first-index-answer.cu"), "--json"}).out);
    EXPECT_EQ(wrong.at("failure").at("kind"), "wrong-result");
}

TEST(ReleasedHandOut, GradesByTheValuesThatItKept) {
    const auto check = [](const std::string& answer) {
        return Json::parse(run_warplens({"check", "block-sum-homework", answer, "--json", "--lessons",
                                         released("from_11668fa/hand_out")})
                               .out);
    };
    EXPECT_EQ(check(test_data("solutions/block_sum.cu").string()).at("passed"), true);
    EXPECT_EQ(check(released("from_11668fa/hand_out/block_sum.cu")).at("passed"), false);

    const Scratch scratch;
    std::string negated = read_file(test_data("solutions/block_sum.cu"));
    negated.insert(negated.find("in[", negated.find('{')), "-");
    EXPECT_EQ(check(scratch.write("negated.cu", negated)).at("failure").at("kind"), "wrong-result");
}

TEST(ReleasedScenes, OfTheSecondReleaseKeepsItsHeaderAndArguments) {
    const std::string scene = released("from_11668fa/shift.toml");
    const Report report({scene, "--backend", "emulator"}, "out");
    EXPECT_EQ(report.launch(), "[[2, 1, 1], [4, 1, 1]]"_as_json);
    EXPECT_EQ(report.values<int>(), (std::vector{10, 11, 12, 13, 14, 15}));
    EXPECT_EQ(report.arguments("spec").at("by"), "5");
}

TEST(ReleasedLessonsWindow, TheTimelineShowsThePause) {
    Driver window(lesson("waiting"), small);
    EXPECT_TRUE(window.shows("picture", "Host Device"));
    EXPECT_TRUE(window.shows("picture", "triple<<<…>>> ≈ 700 µs"));
}

TEST(ReleasedLessonsWindow, TheNumberDCutsAVolumeIntoSlices) {
    Driver window(lesson("layers", {"--select", "cells:8"}), small);
    EXPECT_TRUE(window.shows("picture", "z = 2 z = 3 z = 1 100 101 102 103 110 111 112 113"));
    window.type_into("value:D", "6");
    EXPECT_TRUE(window.shows("picture", "z = 4 z = 5 z = 1 100"));
}

TEST(ReleasedLessonsWindow, TheMouseMovesTheNumbersYawPitchAndRange) {
    Driver window(lesson("orbit"), small, {with_pixels});
    // The kernel paints (yaw + 180) / 2, pitch and range as red, green and blue.
    EXPECT_TRUE(window.has_colour("image", 0x690A32));
    window.point("image", 0.6, 0.3);
    window.xdotool({"mousedown", "1", "sleep", "0.1"});
    for (const double moved : {0.1, 0.2, 0.3}) window.point("image", 0.6 - moved, 0.3 + moved);
    window.xdotool({"mouseup", "1", "click", "4"});
    EXPECT_TRUE(window.reads("value:range", "45"));
    ASSERT_TRUE(window.settles());

    const std::string launch = window.text_of("launch");
    const std::string before_yaw = "(img, 32, 16,";
    ASSERT_NE(launch.find(before_yaw), std::string::npos) << launch;
    unsigned yaw = 0;
    unsigned pitch = 0;
    char comma = 0;
    std::istringstream(launch.substr(launch.find(before_yaw) + before_yaw.size())) >> yaw >> comma >> pitch;
    EXPECT_GT(yaw, 30);
    EXPECT_GT(pitch, 10);
    EXPECT_TRUE(window.has_colour("image", (yaw + 180) / 2 << 16 | pitch << 8 | 45));
}

TEST(ReleasedLessonsWindow, TheBuffersSmBeganAndEndedPlaceBlocksOnSms) {
    Driver window(lesson("landing"), small);
    EXPECT_TRUE(window.shows("picture", "264 blocks on 132 SMs"));
    EXPECT_TRUE(window.shows("picture", "SM 0 62 empty: no blocks left SM 1"));
    EXPECT_TRUE(window.shows("picture", "0–40 µs")) << "from began to ended";
}

}  // namespace
}  // namespace warplens::testing
