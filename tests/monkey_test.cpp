// Random clicks, drags, keys and resizes on the real window. $WARPLENS_MONKEY_SECONDS and $WARPLENS_MONKEY_SEED change
// it.
#include <cuda_runtime_api.h>

#include <fstream>
#include <random>
#include <span>

#include "platform/platform.h"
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
            window_.xdotool({"key", keys.at(pick(keys.size()))});
        } else if (choice == 8) {
            const int width = sizes.at(pick(sizes.size())) * 16 / 9;
            resize(width, sizes.at(pick(sizes.size())));
        } else {
            use_a_control(choice < 13);
        }
    }

    void return_to_start() {
        // Leaving full screen restores an older size, so that must have happened before the last resize.
        resize(1280, 720);
        window_.press("Escape", 3);
        window_.press("1");
        EXPECT_TRUE(window_.settles());
        resize(1280, 720);
        window_.xdotool({"mousemove", "0", "0"});
    }

private:
    u32 pick(size_t count) { return static_cast<u32>(random_() % count); }

    void resize(int width, int height) {
        window_.xdotool(
            {"search", "--class", "^warplens$", "windowsize", std::to_string(width), std::to_string(height)});
    }

    void use_a_control(bool slider) {
        std::vector<Place> places;
        for (const auto& [name, place] : window_.controls()) {
            const bool is_safe = name != "menu" && !name.starts_with("edit") && !name.starts_with("value:") &&
                                 !name.starts_with("size:") && !name.starts_with("course:");
            if (is_safe && name.starts_with("slider:") == slider && place.y + place.height < 1080)
                places.push_back(place);
        }
        if (places.empty()) return;
        const Place place = places[pick(places.size())];
        const std::string y = std::to_string(std::max(0, place.y + place.height / 2));
        const std::string from = std::to_string(std::max(0, place.x + place.width / 2));
        const std::string to =
            slider ? std::to_string(std::max(0, place.x + static_cast<int>(pick(5)) * place.width / 4)) : from;
        window_.xdotool({"mousemove", from, y, "sleep", "0.03", "mousedown", "1", "sleep", "0.03", "mousemove", to, y,
                         "sleep", "0.03", "mouseup", "1"});
        if (pick(4) == 0) window_.xdotool({"click", "--repeat", "3", "--delay", "10", pick(2) == 0 ? "4" : "5"});
    }

    Driver& window_;
    std::mt19937 random_;
};

u64 resident_bytes(pid_t process) {
    u64 pages = 0;
    std::ifstream(fmt::format("/proc/{}/statm", process)) >> pages >> pages;
    return pages * 4096;
}

u64 device_bytes_used() {
    size_t free = 0;
    size_t total = 0;
    cudaMemGetInfo(&free, &total);
    return total - free;
}

TEST_P(MonkeyWindow, NeverCrashesOrLeavesAStalePictureOrGrows) {
    // Inputs are cached up to 640 MiB, and the rest is room for the allocator and the graphics driver.
    constexpr u64 most_growth = u64{1200} << 20;
    constexpr u64 most_device_growth = u64{400} << 20;
    Driver window({"--backend", GetParam()}, "1280x720");
    Monkey monkey(window, setting("WARPLENS_MONKEY_SEED", 1));
    const u64 first_resident = resident_bytes(window.program().id());
    const u64 first_device = device_bytes_used();
    const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(setting("WARPLENS_MONKEY_SECONDS", 15));
    std::vector<u64> device_bytes;
    for (int round = 0; std::chrono::steady_clock::now() < end; ++round) {
        for (int action = 0; action < 100 && window.program().is_running(); ++action) monkey.act();
        ASSERT_TRUE(window.program().is_running()) << "round " << round << ": " << window.program().err();
        monkey.return_to_start();
        ASSERT_TRUE(window.shows("picture", "24 threads for 21 elements: every element has one writer"))
            << "round " << round << ", among " << window.controls().size() << " controls: " << window.text_of("sweep");
        // Both sets of planes get a small picture.
        for (const char* key : {"bracketright", "bracketleft"}) ASSERT_TRUE((window.press(key), window.settles()));
        ASSERT_TRUE(window.reads("c[20]", "231") && window.has_colour("c[16]", palette::owners[2]))
            << "round " << round;
        const u64 resident = resident_bytes(window.program().id());
        fmt::print("round {}: {} MiB resident, {} MiB on the device\n", round, resident >> 20,
                   device_bytes_used() >> 20);
        EXPECT_TRUE(is_sanitized || resident < first_resident + most_growth);
        device_bytes.push_back(device_bytes_used());
    }
    // A round may end while a large timing holds its buffers. A leak keeps every later round high.
    const auto later = std::span(device_bytes).subspan(device_bytes.size() / 2);
    EXPECT_LT(std::ranges::min(later), first_device + most_device_growth);
    EXPECT_EQ(window.program().err(), "");
}

}  // namespace
}  // namespace warplens::testing
