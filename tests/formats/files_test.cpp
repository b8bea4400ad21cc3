// Scenes and pictures.
#include "base/files.h"
#include "core/inputs/notation.h"
#include "formats/pictures/image_file.h"
#include "formats/scene_file.h"
#include "session/resolve/resolved_launch.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

ResolvedLaunch resolve(const Document& document) {
    return resolve_launch(document, emulator_launcher(), Strictness::strict);
}

TEST(Scenes, OfALessonKeepItsEditsPictureAndView) {
    const Scratch scratch;
    Document saved = open_target("brighten");
    switch_variant(saved, 1);
    set_source(saved, "// 한글 ''' \"\"\" \\n\t\n" + saved.text());
    set_picture(saved, std::make_shared<Image>(load_image(test_data("pictures/alpha.png"))));
    set_block(saved, {5, 3});
    saved.schedule = {WarpOrder::random, 9};
    saved.select = "img:7";
    saved.view = {ColourBy::warp, true, true, 4, {12.5, 3.25, 1}};
    save_scene(scratch / "class.toml", scene_of(saved));

    const Document opened = open_target(scratch / "class.toml");
    EXPECT_EQ(opened.view, saved.view);
    EXPECT_EQ(std::tuple(opened.text(), opened.select, opened.fit), std::tuple(saved.text(), "img:7", Fit::round_up));
    const RunResult before = emulator_launcher().run(resolve(saved).spec);
    const RunResult after = emulator_launcher().run(resolve(opened).spec);
    EXPECT_EQ(after.bound().spec.schedule, before.bound().spec.schedule);
    EXPECT_EQ(values_of(after, "img"), values_of(before, "img"));
    EXPECT_EQ(owners_of(after, "img"), owners_of(before, "img"));
}

TEST(Scenes, OfAProgramNeedNoOtherFile) {
    const Scratch scratch;
    for (const std::string name :
         {"modern_template", "slides_stencil", "grey_image", "constant_filter", "struct_matrices"}) {
        const Document document = open_target(test_data("programs/" + name + ".cu"));
        const ResolvedLaunch resolved = resolve(document);
        save_scene(scratch / "scene.toml", scene_of(pinned(document, resolved)));
        const ResolvedLaunch opened = resolve(open_target(scratch / "scene.toml"));
        EXPECT_EQ(opened.spec, resolved.spec) << name;
        EXPECT_FALSE(resolved.origins.empty()) << name;
        for (const auto& [argument, origin] : resolved.origins)
            EXPECT_EQ(opened.origins.at(argument) == Origin::guess, origin >= Origin::guessed_fill);
    }
}

TEST(Scenes, InFormatOneStillOpen) {
    const RunResult result = emulator_launcher().run(resolve(open_target(test_data("data/scene_format_1.toml"))).spec);
    EXPECT_EQ(values_of(result, "out"), (std::vector<double>{9, 25, 49, 0}));
    EXPECT_EQ(result.bound().launch(), (LaunchConfig{{2}, {2}}));
}

TEST(Scenes, ThatAreDamagedOrNewerAreRefusedAndLeftAlone) {
    const Scratch scratch;
    const std::string good = read_file(test_data("data/scene_format_1.toml"));
    const auto with = [&](const std::string& old, const std::string& replacement) {
        return std::string(good).replace(good.find(old), old.size(), replacement);
    };
    for (const auto& [text, cause] :
         std::vector<std::pair<std::string, std::string>>{{with("format = 1", "format = 2"), "from a newer warplens"},
                                                          {with("format = 1", "format = "), "line 2"},
                                                          {with("i32[4]=zeros", "i33[4]"), "'out' cannot be used"},
                                                          {with("[ 2, 1, 1 ]", "'two'"), "must be a list"},
                                                          {good.substr(0, good.find("[launch]")), "cut short"},
                                                          {"", "'format' is missing"}}) {
        const std::string file = scratch.write("scene.toml", text);
        EXPECT_MENTIONS(refusal_of([&] { load_scene(file); }), cause);
        EXPECT_EQ(read_file(file), text);
    }
}

TEST(Scenes, DoNotReadTheFilesBesideThem) {
    const Scratch scratch;
    scratch.write("private.h", "#error LEAKED\n");
    save_scene(scratch / "scene.toml",
               scene_of(open_code({.file_name = "k.cu", .text = "#include \"private.h\"\n__global__ void k() {}"})));
    EXPECT_MENTIONS(resolve(open_target(scratch / "scene.toml")).notes.at(0),
                    "private.h on line 1 of k.cu is skipped unread");
}

TEST(Specs, AreWrittenAsTheyAreRead) {
    for (const std::string notation : {"f32[4]", "u8[2,3,4]=picture", "i32[9]+2=iota(1,10,3)", "f32[2]=0.1,-7",
                                       "u8[1,5,4]=zeros", "f64[2,2]=random", "3.5"}) {
        EXPECT_EQ(format_argument(parse_argument(notation)), notation);
    }
    for (const char* text : {"16x8", "(16, 8)", "16,8", "dim3(16, 8)", "16 × 8"})
        EXPECT_EQ(parse_dimensions(text), (Dim3{16, 8})) << text;
}

// Each picture shows, upright, a 32x16 image that is red in its top left quarter and blue elsewhere.
TEST(Pictures, OpenInAllTheirOrdinaryForms) {
    size_t opened = 0;
    for (const auto& entry : std::filesystem::directory_iterator(test_data("pictures"))) {
        if (entry.path().extension() != ".png" && entry.path().extension() != ".jpg") continue;
        SCOPED_TRACE(entry.path().filename().string());
        const Image image = load_image(entry.path());
        ASSERT_EQ(std::pair(image.width, image.height), std::pair(32U, 16U));
        for (const auto& [x, y] : {std::pair{3, 3}, {28, 3}, {3, 12}, {28, 12}}) {
            const u8* pixel = image.pixels.data() + 4 * (y * 32 + x);
            EXPECT_NEAR(pixel[0], x < 16 && y < 8 ? 200 : 40, 12);
            EXPECT_NEAR(pixel[2], x < 16 && y < 8 ? 40 : 200, 12);
        }
        ++opened;
    }
    EXPECT_EQ(opened, 14);
}

std::vector<u8> pixels_of(const std::string& data) {
    const Image image = decode_image(data);
    return {image.pixels.data(), image.pixels.data() + image.pixels.size()};
}

TEST(Pictures, AJpegsHarmlessOdditiesChangeNothingButMissingPixelsAreRefused) {
    const std::string plain = read_file(test_data("pictures/orientation-2.jpg"));
    const size_t scan = plain.rfind("\xFF\xDA");
    EXPECT_EQ(pixels_of(std::string(plain).insert(scan, "pad")), pixels_of(plain));
    // A baseline scan's header ends with numbers that only a progressive one uses. Some phones write zeros.
    const size_t last_coefficient = scan + static_cast<u8>(plain[scan + 3]);
    ASSERT_EQ(plain[last_coefficient], 63);
    EXPECT_EQ(pixels_of(std::string(plain).replace(last_coefficient, 1, 1, '\0')), pixels_of(plain));
    EXPECT_MENTIONS(refusal_of([&] { decode_image(plain.substr(0, last_coefficient + 6)); }), "damaged");
}

TEST(Pictures, StayVisibleOnATransparentGround) {
    const auto opened = [](std::array<u8, 8> pixels) { return pixels_of(encode_png({2, 1, Bytes(pixels)})); };
    EXPECT_EQ(opened({0, 0, 0, 255, 0, 0, 0, 0}), (std::vector<u8>{0, 0, 0, 255, 255, 255, 255, 255}));
    EXPECT_EQ(opened({255, 255, 255, 255, 255, 255, 255, 0}), (std::vector<u8>{255, 255, 255, 255, 0, 0, 0, 255}));
}

TEST(Pictures, OtherFormatsAndDamageAreNamed) {
    EXPECT_MENTIONS(refusal_of([] { decode_image("GIF89a..."); }), "a GIF");
    EXPECT_MENTIONS(refusal_of([] { decode_image("....ftypheic"); }), "a HEIC");
    EXPECT_MENTIONS(refusal_of([] { decode_image("RIFF....WEBPVP8"); }), "a WebP");
    EXPECT_MENTIONS(refusal_of([] { decode_image(read_file(test_data("pictures/alpha.png")).substr(0, 60)); }),
                    "damaged");
}

TEST(Pictures, ScaleDownByAveraging) {
    const Image small = scaled_down(load_image(test_data("pictures/palette.png")), 2);
    ASSERT_EQ(std::pair(small.width, small.height), std::pair(2U, 1U));
    EXPECT_EQ(std::pair(small.pixels.data()[0], small.pixels.data()[4]), (std::pair<u8, u8>(120, 40)));
}

}  // namespace
}  // namespace warplens::testing
