// Random clicks, drags, keys and resizes on the real window. $WARPLENS_MONKEY_SECONDS and $WARPLENS_MONKEY_SEED change
// it.
#include <cuda_runtime_api.h>
#include <unistd.h>

#include <fstream>
#include <random>
#include <span>

#include "base/text.h"
#include "platform/paths.h"
#include "render/palette.h"
#include "support/driver.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(MonkeyWindow);

// Sanitizers hold on to freed memory.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool is_sanitized = true;
#else
constexpr bool is_sanitized = false;
#endif

int setting(const char* name, int usual) {
    return std::stoi(platform::environment(name).value_or(std::to_string(usual)));
}

class Monkey {
public:
    Monkey(Driver& window, u32 seed) : window_(window), random_(seed) {}

    void act() {
        // No key here writes a file, edits a kernel or changes a setting, so that one known picture can be returned to.
        constexpr std::array keys{"1",
                                  "2",
                                  "3",
                                  "4",
                                  "5",
                                  "n",
                                  "n",
                                  "n",
                                  "p",
                                  "k",
                                  "k",
                                  "Next",
                                  "Next",
                                  "Prior",
                                  "r",
                                  "b",
                                  "s",
                                  "d",
                                  "c",
                                  "space",
                                  "Right",
                                  "Left",
                                  "Home",
                                  "End",
                                  "Down",
                                  "equal",
                                  "minus",
                                  "bracketleft",
                                  "bracketright",
                                  "period",
                                  "question",
                                  "Escape",
                                  "F5"};
        constexpr std::array sizes{1, 2, 17, 90, 300, 720, 720, 1080};
        const u32 choice = pick(20);
        if (choice < 8) {
            const char* key = keys.at(pick(keys.size()));
            actions_.emplace_back(key);
            window_.xdotool({"key", key});
        } else if (choice == 8) {
            const int width = sizes.at(pick(sizes.size())) * 16 / 9;
            resize(width, sizes.at(pick(sizes.size())));
        } else {
            use_a_control(choice < 13);
        }
    }

    /// What it has done since it was last asked.
    std::string take_actions() { return joined(std::exchange(actions_, {}), ", "); }

    void return_to_start() {
        resize(1280, 720);
        // With no window manager, keys may go to whatever is under the pointer.
        window_.xdotool({"mousemove", "0", "0"});
        window_.press("Escape", 3);  // Leaving full screen restores an older size, so it comes before the last resizes.
        window_.press("r");          // Under a question, a digit would be a guess.
        window_.press("1");
        EXPECT_TRUE(window_.settles());
        // A control may move before its click lands, and the click then open the editor. Edits stay until Reset.
        if (window_.controls().contains("reset")) window_.click("reset");
        // On Xvfb, NVIDIA's OpenGL can miss a resize that closely follows another. It then keeps a framebuffer of the
        // older size until the next resize, so these two are made one at a time.
        window_.resize(1200, 700);
        window_.resize(1280, 720);
    }

private:
    u32 pick(size_t count) { return static_cast<u32>(random_() % count); }

    void resize(int width, int height) {
        actions_.push_back(fmt::format("{}x{}", width, height));
        window_.xdotool(
            {"search", "--class", "^warplens$", "windowsize", std::to_string(width), std::to_string(height)});
    }

    void use_a_control(bool slider) {
        std::vector<std::pair<std::string, Place>> places;
        for (const auto& [name, place] : window_.controls()) {
            const bool is_safe = name != "menu" && !name.starts_with("edit") && !name.starts_with("value:") &&
                                 !name.starts_with("size:") && !name.starts_with("course:");
            if (is_safe && name.starts_with("slider:") == slider && place.y + place.height < 1080)
                places.emplace_back(name, place);
        }
        if (places.empty()) return;
        const auto& [name, place] = places[pick(places.size())];
        const std::string y = std::to_string(std::max(0, place.y + place.height / 2));
        const std::string from = std::to_string(std::max(0, place.x + place.width / 2));
        const std::string to =
            slider ? std::to_string(std::max(0, place.x + static_cast<int>(pick(5)) * place.width / 4)) : from;
        actions_.push_back(fmt::format("{} from {} to {}", name, from, to));
        window_.xdotool({"mousemove", from, y, "sleep", "0.03", "mousedown", "1", "sleep", "0.03", "mousemove", to, y,
                         "sleep", "0.03", "mouseup", "1"});
        if (pick(4) == 0) window_.xdotool({"click", "--repeat", "3", "--delay", "10", pick(2) == 0 ? "4" : "5"});
    }

    Driver& window_;
    std::mt19937 random_;
    std::vector<std::string> actions_;
};

constexpr u64 mebibyte = u64{1} << 20;

u64 resident_bytes(pid_t process) {
    u64 pages = 0;
    std::ifstream(fmt::format("/proc/{}/statm", process)) >> pages >> pages;
    EXPECT_GT(pages, 0) << "the program's memory cannot be read";
    return pages * sysconf(_SC_PAGESIZE);
}

/// By every program on the GPU, which is why ctest runs these tests alone there.
u64 device_bytes_used() {
    size_t free = 0;
    size_t total = 0;
    EXPECT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
    return total - free;
}

/// Whether memory comes back to within `allowance` of where it began. Work in hand raises some samples, but a leak
/// raises the lowest too, so the lowest of the last third is held against the lowest of the first third.
::testing::AssertionResult stays_level(const std::vector<u64>& samples, u64 allowance) {
    const size_t third = samples.size() / 3;
    if (third == 0) return ::testing::AssertionFailure() << "too few samples";
    const u64 before = std::ranges::min(std::span(samples).first(third));
    const u64 after = std::ranges::min(std::span(samples).last(third));
    if (after <= before + allowance) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << fmt::format("memory grew from {} to {} MiB, and {} MiB more are allowed",
                                                        before / mebibyte, after / mebibyte, allowance / mebibyte);
}

TEST(MemoryJudgement, FailsALeakAndPassesAPeakOrAFullCache) {
    EXPECT_FALSE(stays_level({100, 104, 108, 112, 116, 120}, 10));
    EXPECT_FALSE(stays_level({100, 900, 108, 112, 900, 120}, 10)) << "an early peak hides no leak";
    EXPECT_FALSE(stays_level({100, 100}, 10)) << "too few samples show nothing";
    EXPECT_TRUE(stays_level({1127, 1127, 1602, 1602, 1131, 1602}, 10));
    EXPECT_TRUE(stays_level({100, 400, 740, 740, 740, 740}, 640));
}

/// Samples of a window's memory. The device's are all 0 on the emulator.
struct MemoryUse {
    bool on_gpu = false;
    std::vector<u64> resident;
    std::vector<u64> device;

    /// Doubles and halves the block, so that both sets of OpenGL buffers get maps of the present size, and then
    /// samples.
    void relaunch_and_sample(Driver& window, int times) {
        for (int time = 0; time < times; ++time) {
            for (const char* key : {"bracketright", "bracketleft"}) {
                window.press(key);
                ASSERT_TRUE(window.settles()) << window.program().err();
            }
            resident.push_back(resident_bytes(window.program().id()));
            device.push_back(on_gpu ? device_bytes_used() : 0);
        }
        fmt::print("{} MiB resident, {} MiB on the device\n", resident.back() / mebibyte, device.back() / mebibyte);
    }

    [[nodiscard]] ::testing::AssertionResult is_level(u64 resident_allowance, u64 device_allowance) const {
        ::testing::AssertionResult program = stays_level(resident, resident_allowance);
        if (!program && !is_sanitized) return program << " in the program";
        return stays_level(device, device_allowance) << " on the device";
    }
};

// The same two launches add nothing to any cache, so the bound can be tight. Under a steady leak, 24 launches and
// over 100 frames lie between the two samples that are compared, and each launch has megabytes of maps.
TEST_P(MonkeyWindow, RepeatedLaunchesDoNotGrow) {
    Driver window({"vector-add", "--arg", "n=65536", "--block", "128", "--backend", GetParam()}, "1280x720");
    MemoryUse{on_gpu()}.relaunch_and_sample(window, 4);  // Lets the allocator and the graphics driver warm up.
    MemoryUse use{on_gpu()};
    use.relaunch_and_sample(window, 18);
    EXPECT_TRUE(window.shows("launch", "add<<<512, 128>>>"));
    EXPECT_TRUE(use.is_level(12 * mebibyte, 32 * mebibyte));
}

TEST(MonkeyWindowStart, IsReachedAfterAStrayEdit) {
    Driver window(emulated({}), "1280x720");
    window.click("edit");
    window.press("n");
    ASSERT_TRUE(window.shows("picture", "guarded.cu has no kernel"));
    Monkey(window, 1).return_to_start();
    EXPECT_TRUE(window.shows("picture", "24 threads for 21 elements: every element has one writer"));
}

TEST_P(MonkeyWindow, NeverCrashesOrLeavesAStalePictureOrGrows) {
    Driver window({"--backend", GetParam()}, "1280x720", {with_pixels});
    Monkey monkey(window, setting("WARPLENS_MONKEY_SEED", 1));
    MemoryUse use{on_gpu()};
    use.relaunch_and_sample(window, 1);
    const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(setting("WARPLENS_MONKEY_SECONDS", 15));
    for (int round = 0; round == 0 || std::chrono::steady_clock::now() < end; ++round) {
        for (int action = 0; action < 100 && window.program().is_running(); ++action) monkey.act();
        SCOPED_TRACE(fmt::format("round {}: {}", round, monkey.take_actions()));
        ASSERT_TRUE(window.program().is_running()) << window.program().err();
        monkey.return_to_start();
        ASSERT_TRUE(window.shows("picture", "24 threads for 21 elements: every element has one writer"))
            << "among " << window.controls().size() << " controls: " << window.text_of("sweep");
        ASSERT_NO_FATAL_FAILURE(use.relaunch_and_sample(window, 1));
        ASSERT_TRUE(window.reads("c[20]", "231"));
        ASSERT_TRUE(window.has_colour("c[16]", palette::owners[2]));
    }
    // A cancelled sweep frees its buffers some time after the window has settled, so the last round gets time to end.
    constexpr u64 resident_allowance = (640 + 400) * mebibyte;  // The cached inputs; then 64 kernels and the allocator.
    constexpr u64 device_allowance = 400 * mebibyte;
    const auto patience = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    do {
        ASSERT_NO_FATAL_FAILURE(use.relaunch_and_sample(window, 1));
    } while (std::chrono::steady_clock::now() < patience && !use.is_level(resident_allowance, device_allowance));
    EXPECT_TRUE(use.is_level(resident_allowance, device_allowance));
    EXPECT_EQ(window.program().err(), "");
}

}  // namespace
}  // namespace warplens::testing
