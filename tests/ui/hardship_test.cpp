// A machine that lacks something gets a message with the cause and the way out, and loses nothing.
#include "backends/cuda/cuda.h"
#include "base/files.h"
#include "base/worker.h"
#include "formats/pictures/image_file.h"
#include "support/driver.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

TEST(Hardship, NoDisplay) {
    const Finished done =
        run_warplens({"--backend", "emulator"}, {"DISPLAY=", "WAYLAND_DISPLAY=", "XDG_RUNTIME_DIR=/nonexistent"});
    EXPECT_EQ(done.status, 2);
    EXPECT_MENTIONS(done.err, "no display");
    EXPECT_MENTIONS(done.err, "Add --browser");
}

TEST(HardshipWindow, APictureNeedsEglOrADisplay) {
    const Scratch scratch;
    const Words shot = emulated({"shot", "vector-add", "--size", "640x360", "-o", scratch / "a.png"});
    const std::string no_egl = "__EGL_VENDOR_LIBRARY_FILENAMES=" + scratch / "none";
    const Finished bare = run_warplens(shot, {no_egl, "DISPLAY=", "WAYLAND_DISPLAY=", "XDG_RUNTIME_DIR="});
    EXPECT_EQ(bare.status, 2);
    EXPECT_MENTIONS(bare.err, "Install Mesa's EGL");
    const Screen screen;
    EXPECT_EQ(run_warplens(shot, {no_egl, "DISPLAY=" + screen.name()}).err, "");
    EXPECT_EQ(load_image(scratch / "a.png").width, 640U);
}

TEST(HardshipWindow, TooOldAnOpenGl) {
    const Screen screen;
    const Finished done =
        run_warplens({"--backend", "emulator"},
                     {"DISPLAY=" + screen.name(), "__GLX_VENDOR_LIBRARY_NAME=mesa", "MESA_GL_VERSION_OVERRIDE=2.1"});
    EXPECT_EQ(done.status, 2);
    EXPECT_MENTIONS(done.err, "no OpenGL 3.3");
    EXPECT_MENTIONS(done.err, "Update the graphics driver");
}

TEST(Hardship, AFullDiskLeavesTheOldFileWhole) {
    const Scratch scratch;
    const std::string old_scene = read_file(test_data("data/scene_format_1.toml"));
    const std::string spec = scratch.write("scene.toml", old_scene);
    // A limit on the size of files fails a write part of the way through, as a full disk does.
    Words limited{"bash", "-c", R"(trap '' XFSZ; ulimit -f 1; exec "$@")", "-"};
    for (const std::string& word : warplens_command({"export", "ray-tracing", "-o", spec})) limited.push_back(word);
    const Finished done = Process(limited).wait();
    EXPECT_EQ(done.status, 2);
    EXPECT_MENTIONS(done.err, "Free some space");
    EXPECT_EQ(read_file(spec), old_scene);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch / ""), {}), 1);
    EXPECT_MENTIONS(run_warplens({"run", "vector-add", "--dump", "c=/dev/full"}).err,
                    "No space left on device. Free some space");
    EXPECT_MENTIONS(Process({"bash", "-c", R"("$0" lessons >/dev/full)", warplens_command({})[0]}).wait().err,
                    "No space left on device");
}

TEST(HardshipWindow, AHomeThatCannotBeWritten) {
    // Even root cannot make a folder there.
    Driver window({"--backend", "emulator"}, "1280x720", {"XDG_STATE_HOME=/proc/home", "XDG_CONFIG_HOME=/proc/home"});
    window.press("t");
    EXPECT_TRUE(window.shows("notice", "XDG_CONFIG_HOME"));
    window.click("edit");
    window.click("editor");
    window.press("ctrl+a");
    window.paste("__global__ void add(const int* a, const int* b, int* c, int n) { c[threadIdx.x] = 77; }");
    EXPECT_TRUE(window.shows("notice", "Your edits are only in this window"));
    EXPECT_TRUE(window.reads("c[3]", "77"));
}

TEST(HardshipOnGpu, OutOfMemoryFallsBackAndThenRecovers) {
    if (!gpu_launcher().has_gpu()) GTEST_SKIP() << "no GPU: " << gpu_launcher().gpu_lack();
    const LaunchSpec spec = lesson_spec("vector-add", "guarded", {{"n", 1 << 22}}, Dim3{256});
    run_unchecked(gpu_launcher(), lesson_spec("vector-add", "guarded"));
    {
        size_t free = 0;
        size_t total = 0;
        cudaMemGetInfo(&free, &total);
        gpu::CudaBuffer hog;
        hog.reserve(free - (u64{96} << 20));
        const RunResult result = run_unchecked(gpu_launcher(), spec);
        EXPECT_MENTIONS(result.why_emulated, "out of memory (cudaErrorMemoryAllocation): close other GPU programs");
        EXPECT_EQ(totals_of(result, "c").written, 1 << 22);
    }
    EXPECT_EQ(run_unchecked(gpu_launcher(), spec).maps.backend, BackendKind::gpu);
}

TEST(Hardship, MalformedInlineAsmAndStrayLettersInToml) {
    for (const std::string instruction :
         {"ld.u32;", "bra;", "add.s32;", "st [%0], 1;", "label;", "@1 ret;", "shfl.sync.up.b32 %0;"}) {
        const LaunchSpec spec =
            kernel_spec("__global__ void k(int* p) { asm volatile(\"" + instruction + "\" :: \"l\"(p)); }", {1}, {1},
                        {{"p", "i32[1]=zeros"}});
        EXPECT_NE(refusal_of([&] { emulator_launcher().run(spec); }), "") << instruction;
    }
    const Scratch scratch;
    for (const std::string text : {"é = 1", "format = 1 ×", "[ ]", "[[\"", "a = [}]"})
        EXPECT_MENTIONS(run_warplens({"run", scratch.write("s.toml", text)}).err, "s.toml, line 1") << text;
}

TEST(Worker, RunsTheLatestRequestAndCancelsThoseBefore) {
    std::promise<void> started;
    std::promise<void> all_posted;
    bool waiting_one_ran = false;
    Worker worker([] {});
    auto running = worker.post([&](const std::stop_token& stop) {
        started.set_value();
        all_posted.get_future().wait();
        run_unchecked(emulator_launcher(), lesson_spec("vector-add", "guarded"), stop);
    });
    started.get_future().wait();
    worker.post([&](const std::stop_token&) { waiting_one_ran = true; });
    auto latest = worker.post([](const std::stop_token& stop) {
        return totals_of(run_unchecked(emulator_launcher(), lesson_spec("vector-add", "guarded"), stop), "c").written;
    });
    all_posted.set_value();
    EXPECT_THROW(running.get(), Cancelled);
    EXPECT_EQ(latest.get(), 21);
    EXPECT_FALSE(waiting_one_ran);
}

// A launch may have the GPU when the window closes, or when it drops the kernel beside the open one.
TEST(Worker, EndsThoughItIsWaitingForTheGpu) {
    Launcher launcher(BackendChoice::emulator);
    std::promise<void> started;
    std::future<Message> waiting;
    Worker worker([] {});
    const auto wait_for_gpu = [&](const std::stop_token& stop) {
        started.set_value();
        return launcher.with_gpu([] {}, stop);
    };
    const auto cancel_the_waiting_one = [&] {
        waiting = worker.post(wait_for_gpu);
        started.get_future().wait();
        worker.cancel();
        EXPECT_EQ(waiting.wait_for(std::chrono::seconds(20)), std::future_status::ready);
    };
    launcher.with_gpu(cancel_the_waiting_one, {});
    EXPECT_THROW(waiting.get(), Cancelled);
    EXPECT_TRUE(launcher.with_gpu([] {}, {}).empty()) << "the GPU is free again";
}

}  // namespace
}  // namespace warplens::testing
