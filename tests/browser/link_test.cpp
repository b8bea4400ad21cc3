// What passes between the window and a tab. tests/web has the tests with a real browser.
#include <atomic>
#include <nlohmann/json.hpp>
#include <random>

#include "base/files.h"
#include "browser/input.h"
#include "browser/sender.h"
#include "formats/pictures/image_file.h"
#include "support/launches.h"
#include "support/noisy_tab.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

using browser::tile_side;

/// As the page does.
void apply_patch(const browser::Patch& patch, Image& canvas) {
    if (canvas.width != patch.width || canvas.height != patch.height)
        canvas = {patch.width, patch.height, Bytes(u64{4} * patch.width * patch.height)};
    const Image picture = decode_image(patch.picture);
    u32 along = 0;
    for (const auto& [column, row, count] : patch.runs) {
        const u32 left = column * tile_side;
        const u32* from =
            &picture.pixels.as<u32>()[along / picture.width * tile_side * picture.width + along % picture.width];
        for (u32 y = row * tile_side; y < std::min(canvas.height, (row + 1) * tile_side); ++y, from += picture.width)
            std::copy_n(from, std::min(count * tile_side, canvas.width - left),
                        &canvas.pixels.as<u32>()[y * canvas.width + left]);
        along += count * tile_side;
    }
}

std::shared_ptr<Image> plain_frame(u32 width, u32 height) {
    auto frame = std::make_shared<Image>(width, height, Bytes(u64{4} * width * height));
    std::ranges::fill(frame->pixels.as<u32>(), 0xFF000000);
    return frame;
}

TEST(Patches, LeaveTheTabExactAtRestAfterAnyChanges) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same on every run.
    const auto below = [&](u32 end) { return static_cast<u32>(random() % end); };
    browser::Patcher patcher;
    Image canvas;
    std::shared_ptr<Image> frame = plain_frame(64, 64);
    int rough = 0;
    for (int change = 0; change < 60; ++change) {
        frame = below(6) == 0 ? plain_frame(64 + below(700), 64 + below(600))
                              : std::make_shared<Image>(frame->width, frame->height, Bytes(frame->pixels.as<u8>()));
        for (u32 spots = 1U << below(11); spots > 0; --spots)
            frame->pixels.as<u32>()[below(frame->width * frame->height)] ^= 1 + below(0xFFFFFF);
        const browser::Patch patch = patcher.changes_to(frame, Jpeg::small).value();
        rough += patch.is_exact ? 0 : 1;
        apply_patch(patch, canvas);
        EXPECT_FALSE(patcher.changes_to(frame, Jpeg::small));
        // The next change may come before a rest, or in the middle of one.
        for (u32 portions = below(4); portions > 0 && !patcher.is_exact(); --portions)
            apply_patch(patcher.refinement(), canvas);
        ASSERT_TRUE(!patcher.is_exact() || std::ranges::equal(canvas.pixels.as<u32>(), frame->pixels.as<u32>()))
            << change;
    }
    while (!patcher.is_exact()) apply_patch(patcher.refinement(), canvas);
    EXPECT_TRUE(std::ranges::equal(canvas.pixels.as<u32>(), frame->pixels.as<u32>()));
    EXPECT_GT(rough, 10);
}

/// Takes all that is sent, and answers nothing.
class SilentLink final : public browser::Link {
public:
    std::optional<Received> receive() override { return std::nullopt; }
    bool send_text(const std::string& /*text*/) override { return ++texts > 0; }
    bool send_bytes(std::string_view bytes) override {
        width = nlohmann::json::parse(bytes.substr(0, bytes.find('\n')))["width"].get<u32>();
        return ++patches > 0;
    }
    void cut() override {}

    std::atomic<u32> texts = 0;
    std::atomic<u32> patches = 0;
    std::atomic<u32> width = 0;  ///< Of the latest patch's frame.
};

TEST(Patches, WaitForATabThatIsBehindWhichThenGetsTheLatest) {
    SilentLink link;
    browser::Sender sender(link);
    const auto await = [](const std::atomic<u32>& count, u32 least) {
        while (count < least) std::this_thread::yield();
    };
    for (u32 frame = 1; frame <= 40; ++frame) {
        sender.show(plain_frame(64 + frame, 64));
        sender.post("");
        await(link.texts, frame);
        await(link.patches, std::min(frame, 8U));
    }
    EXPECT_EQ(link.patches, 8U);
    sender.note_drawn(8);
    await(link.patches, 9);
    EXPECT_EQ(link.width, 64U + 40);
}

TEST(TabInput, KeepsADropInsideItsFolderAndWithinItsLimits) {
    const Scratch scratch;
    browser::InputReader reader(scratch / "drops");
    const auto begin = [&](const std::string& name) {
        reader.read(nlohmann::json{{"type", "file"}, {"name", name}}.dump(), false);
    };
    const auto drop = [&] { return reader.read(R"({"type": "drop"})", false).value().files; };
    for (const std::string& name :
         Words{"", "/a.cu", "../a.cu", "a/../../b", "a//b", "a/", ".", std::string("a\0b", 3)})
        EXPECT_MENTIONS(refusal_of([&] { begin(name); }), "cannot be named");
    const auto drop_lab = [&](const std::string& text) {
        begin("lab/a.cu");
        for (const std::string& part : {text, text}) reader.read(part, true);
        begin("lab/empty.h");
        return drop().at(0);
    };
    const std::filesystem::path lab = drop_lab("one");
    EXPECT_EQ(lab.parent_path().parent_path(), scratch / "drops");
    EXPECT_EQ(drop_lab("one"), lab);
    EXPECT_NE(drop_lab("two"), lab);
    EXPECT_EQ(read_file(lab / "a.cu") + read_file(lab / "empty.h"), "oneone");
    write_file(lab / "a.cu", "saved over");
    EXPECT_EQ(read_file(drop_lab("one") / "a.cu"), "oneone");
    EXPECT_EQ(read_file(lab / "a.cu"), "saved over");

    const std::string chunk(browser::longest_message, 'x');
    begin("large.png");
    for (u64 bytes = 0; bytes < browser::most_dropped_bytes; bytes += chunk.size()) reader.read(chunk, true);
    EXPECT_MENTIONS(refusal_of([&] { reader.read("x", true); }), "at most");
    EXPECT_TRUE(drop().empty());
    for (size_t file = 0; file < browser::most_dropped_files; ++file) begin("a");
    EXPECT_MENTIONS(refusal_of([&] { begin("a"); }), "at most");
}

TEST(TabInput, ArrivesWhereverItsBytesAreCut) {
    // Messages of every length put each part of a frame across the end of the server's buffer.
    std::string messages;
    for (size_t event = 0; event < 3000; ++event)
        messages += R"({"type": "text", "text": ")" + std::string(event % 13, 'a') + "\"}\n";
    messages.pop_back();
    NoisyTab tab;
    tab.send(messages);
    EXPECT_GE(tab.events(), 3000U);
}

TEST(TabInput, IsConfirmedOnlyIfTheWindowGetsIt) {
    // The window takes nothing meanwhile, and the first of these fill its queue.
    std::string messages;
    for (int event = 0; event < 4200; ++event)
        messages += R"({"type": "wheel"})"
                    "\n";
    NoisyTab tab;
    const std::string numbered = R"({"type": "text", "text": "a", "number": 1})";
    EXPECT_EQ(tab.send(messages + numbered + "\n" + messages + numbered).find("heard"), std::string::npos);
    EXPECT_GT(tab.events(), 4000U);
    EXPECT_MENTIONS(tab.send(numbered + "\n" + messages + numbered), "heard");
}

TEST(TabInput, ThatIsNoiseGetsNothingWithoutTheTokenAndBreaksNothing) {
    std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed): the same on every run.
    NoisyTab tab;
    Words seeds;
    for (const char* name : {"page", "saved", "link", "pointer", "keys", "drop"})
        seeds.push_back(read_file(test_data("data/tab_seeds") / name));
    EXPECT_MENTIONS(tab.send(seeds[0]), "<canvas");
    for (int round = 0; round < 1500; ++round) {
        std::string bytes = seeds[round % seeds.size()];
        for (auto changes = random() % 4; changes > 0; --changes) {
            const std::string& other = seeds[random() % seeds.size()];
            bytes.replace(random() % bytes.size(), random() % 4,
                          other.substr(random() % other.size(), 1 + random() % 6));
        }
        ASSERT_NO_THROW(tab.send(bytes)) << bytes;
    }
    EXPECT_GT(tab.events(), 300U);
}

}  // namespace
}  // namespace warplens::testing
