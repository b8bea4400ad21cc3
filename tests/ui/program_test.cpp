// Run program, in the real window.

#include "base/files.h"
#include "formats/pictures/image_file.h"
#include "support/driver.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

std::string program(const std::string& name) {
    return test_data("whole_programs/" + name + ".cu");
}

TEST(ProgramWindow, ShowsTheCallsAndTheCauseAndOpensALaunch) {
    Driver window(emulated({program("second-pass-input")}));
    window.click("run program");
    ASSERT_TRUE(window.shows("program", "The program made 2 launches and printed 1 line."));
    for (const char* part : {"cudaMalloc ×3", "<<<8, 32>>>", "496 1520", "Was it meant to take d_partial?"})
        EXPECT_TRUE(window.shows("program", part));
    EXPECT_TRUE(window.shows("output", "28"));
    EXPECT_EQ(window.blemishes(), "");

    window.click("call 3");
    ASSERT_TRUE(window.shows("program", "Open launch 2 in the picture"));
    window.click("open launch");
    EXPECT_TRUE(window.shows("launch", "<<<1, 32>>>"));
    EXPECT_TRUE(window.reads("d_total[0]", "28"));
}

TEST(ProgramWindow, ALaunchThatLacksRegistersIsRefusedInThePictureToo) {
    Driver window(emulated({program("registers")}), "1280x720");
    window.click("run program");
    ASSERT_TRUE(window.shows("program", "The error is cudaErrorLaunchOutOfResources."));
    window.click("open launch");
    ASSERT_TRUE(window.shows("picture", "Nothing runs: with"));
    EXPECT_TRUE(window.shows("picture", "(cudaErrorLaunchOutOfResources)"));
    EXPECT_EQ(window.blemishes(), "");
    window.type_into("value:block.x", "128");
    EXPECT_TRUE(window.shows("picture", "1,024 threads for 1,120 elements"));
    EXPECT_TRUE(window.shows("picture", "96 192 288")) << "The array holds floats, though no launch had run on it";
}

TEST(ProgramWindow, MarksALaunchsHolesOnlyIfTheProgramMissesThem) {
    const Scratch scratch;
    const auto with_launches = [&](const std::string& launches) {
        return R"(#include <cstdio>
__global__ void k(int* out, int first) { out[first + threadIdx.x] = 1; }
int main() { int *d, h[8]; cudaMalloc(&d, sizeof h); )" +
               launches + R"( cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost); printf("%d", h[7]); cudaFree(d); })";
    };
    for (const bool misses : {true, false}) {
        const std::string launches = misses ? "k<<<1, 4>>>(d, 0);" : "k<<<1, 4>>>(d, 0);\nk<<<1, 4>>>(d, 4);";
        Driver window(emulated({scratch.write("k.cu", with_launches(launches))}), "1280x720");
        window.click("run program");
        window.click("open launch");
        ASSERT_TRUE(window.shows("remarks", "of the program's run"));
        ASSERT_TRUE(window.settles());
        EXPECT_EQ(std::ranges::count(window.texts(), "never written", &Text::text), misses ? 1 : 0);
    }
}

TEST(ProgramWindow, AProgramThatOnlyCopiesShowsItsValues) {
    const Scratch scratch;
    Driver window(emulated({scratch.write("copies.cu", R"(int main() {
  float a[] = {1.5f, 2, 3}, b[3], *on_device;
  cudaMalloc(&on_device, sizeof a);
  cudaMemcpy(on_device, a, sizeof a, cudaMemcpyHostToDevice);
  cudaMemcpy(b, on_device, sizeof a, cudaMemcpyDeviceToHost);
  cudaFree(on_device);
})")}));
    window.click("run program");
    EXPECT_TRUE(window.shows("program", "1.5 2 3"));
}

TEST(ProgramWindow, SaysWhoseTimesItShowsAndWhatATimerMisses) {
    Driver window(emulated({program("timer-without-sync")}), "1280x720");
    window.click("run program");
    ASSERT_TRUE(window.shows("program", "Output. Its GPU times are estimated for an NVIDIA H200"));
    EXPECT_TRUE(window.shows("program", "so it times only the queueing"));
    EXPECT_EQ(window.blemishes(), "");

    window.click("program view:Speed");
    for (const char* part : {"Copies to the host", "Limit: ", "Call cudaDeviceSynchronize() before reading the timer"})
        EXPECT_TRUE(window.shows("program speed", part));
    EXPECT_EQ(window.blemishes(), "");
}

TEST(ProgramWindow, FoldsALoopAndPlaysItsPicture) {
    Driver window(emulated({program("life-generations")}));
    window.click("run program");
    ASSERT_TRUE(window.shows("program", "a after launch 500"));
    EXPECT_TRUE(window.shows("program", "generation ×500"));
    EXPECT_EQ(window.blemishes(), "");

    window.click("first");
    window.press("Right", 4);
    EXPECT_TRUE(window.shows("program", "b after launch 1 "));
    window.click("play");
    EXPECT_TRUE(window.shows("program", "a after launch"));
}

TEST(ProgramWindow, ExportsItsPlaybackWithNoButtons) {
    const Scratch scratch;
    Driver window(emulated({program("second-pass-input")}), "1280x720", {with_pixels});
    window.click("run program");
    ASSERT_TRUE(window.shows("program", "11 of 11 calls"));
    window.save_as("ctrl+f", scratch / "film", "12 of 12 frames");
    std::set<std::string> frames;
    for (const auto& entry : std::filesystem::directory_iterator(scratch / "film")) frames.insert(read_file(entry));
    EXPECT_EQ(frames.size(), 12) << "some frames are the same";
    EXPECT_FALSE(has_button(load_image(scratch / "film/0011.png"), 0.85, 1));
}

TEST(ProgramWindow, NeverClearsAProgramThatFailedOrHasChanged) {
    const Scratch scratch;
    scratch.write("status.h", "#define STATUS 1\n");
    Driver window(
        emulated({scratch.write(
            "k.cu", "#include \"status.h\"\n__global__ void k() {}\nint main() { k<<<1, 1>>>(); return STATUS; }")}),
        "1280x720");
    window.click("run program");
    EXPECT_TRUE(window.shows("program", "It ended with status 1. The program failed"));
    EXPECT_TRUE(window.shows("program", "Not checked: whether its results are right."));
    EXPECT_EQ(window.blemishes(), "");
    scratch.write("status.h", "#define STATUS 0\n");
    EXPECT_TRUE(window.shows("program", "The code has changed since."));
    window.click("run program");
    EXPECT_TRUE(window.shows("program", "No problems found."));
}

TEST(ProgramWindow, RunsProgramsThatHaveNoKernelToShowAlone) {
    for (const char* name : {"copy-only", "managed-list"}) {
        Driver window(emulated({program(name)}));
        window.click("run program");
        EXPECT_TRUE(window.shows("program", "No problems found.")) << name;
        EXPECT_EQ(window.blemishes(), "") << name;
    }
}

TEST(ProgramWindow, AProgramWithNoKernelOpensOnAnInvitationToRunIt) {
    Driver window(emulated({program("copy-only")}), "1280x720");
    EXPECT_TRUE(window.shows("picture", "Run it to see its allocations and copies."));
    EXPECT_EQ(window.blemishes(), "");
    const Scratch scratch;
    EXPECT_EQ(
        run_warplens({"shot", program("copy-only"), "-o", scratch / "shot.png"}, {"DISPLAY=" + window.screen().name()})
            .status,
        0);
    window.click("run host code");
    EXPECT_TRUE(window.shows("program", "No problems found."));
}

TEST(ProgramWindow, CodeFromASceneRunsOnlyAtTheSecondPress) {
    const Scratch scratch;
    const std::string source = fmt::format(R"(#include <cstdio>
__global__ void k(int* p) {{ p[threadIdx.x] = 1; }}
int main(int, char** argv) {{ fopen("{}", "w"); int n; scanf("%d", &n); printf("%s %d", argv[1], n); }})",
                                           scratch / "ran");
    ASSERT_EQ(run_warplens({"export", scratch.write("k.cu", source), "-o", scratch / "scene.toml"}).status, 0);
    Driver window(emulated({scratch / "scene.toml"}));
    window.type_into("program arguments", "\"two words\"");
    window.type_into("program input", "42");
    window.click("run program");
    EXPECT_TRUE(window.shows("notice", "would run with your rights"));
    EXPECT_FALSE(std::filesystem::exists(scratch / "ran"));
    window.click("run program");
    EXPECT_TRUE(window.shows("output", "two words 42"));
    EXPECT_TRUE(std::filesystem::exists(scratch / "ran"));
}

TEST(ProgramWindow, CancelKeepsTheTraceSoFar) {
    const Scratch scratch;
    const std::string source = fmt::format(
        "#include <cstdio>\n__global__ void k() {{}}\nint main() {{ k<<<1, 1>>>(); fopen(\"{}\", \"w\"); while (true) "
        "getchar(); }}",
        scratch / "started");
    Driver window(emulated({scratch.write("k.cu", source)}));
    window.click("run program");
    ASSERT_TRUE(window.eventually([&] { return std::filesystem::exists(scratch / "started"); }));
    window.click("cancel run");
    EXPECT_TRUE(window.shows("program", "The program made 1 launch"));
    EXPECT_TRUE(window.shows("program", "it was cancelled"));
}

TEST(ProgramWindow, WithNoNvccItOffersTheKernelAlone) {
    Driver window(emulated({program("second-pass-input")}), "1920x1080", {"WARPLENS_NVCC=/none"});
    window.click("run program");
    EXPECT_TRUE(window.shows("program", "Install the CUDA Toolkit 12 or 13"));
    window.click("kernel alone");
    EXPECT_TRUE(window.shows("launch", "blockSum<<<8, 32>>>"));
}

}  // namespace
}  // namespace warplens::testing
