// Other machines than this one, each stood for by a gpu::Device with other values.
#include <thread>

#include "backends/cuda/driver.h"
#include "backends/cuda/guarded_ptx.h"
#include "core/finding.h"
#include "platform/paths.h"
#include "session/pipeline.h"
#include "support/driver.h"
#include "support/launches.h"
#include "support/programs.h"
#include "timing/real_calls.h"

namespace warplens::testing {
namespace {

gpu::Device card(const std::string& name, int major, int minor, int driver_version) {
    return {.name = name, .major = major, .minor = minor, .driver_version = driver_version};
}

TEST(Machines, DriversFrom535OnAreUsable) {
    EXPECT_TRUE(gpu::best_of({card("RTX 3060", 8, 6, 12020)}).usable());
    const gpu::Device older = gpu::best_of({card("RTX 3060", 8, 6, 12000)});
    EXPECT_EQ(older.lack, "the NVIDIA driver stops at CUDA 12.0");
    EXPECT_MENTIONS(older.remedy, "driver 535");
    EXPECT_EQ(gpu::best_of({}).lack, "CUDA finds no GPU");
}

TEST(Machines, AnOldCardIsNamedWhateverItsDriver) {
    for (const int driver : {11040, 12020, 13000}) {
        const gpu::Device old = gpu::best_of({card("GTX 1060", 6, 1, driver)});
        EXPECT_MENTIONS(old.lack, "compute capability 6.1");
        EXPECT_MENTIONS(old.remedy, "GTX 1060 is too old for CUDA 13's compiler, with any driver");
    }
    EXPECT_EQ(gpu::best_of({card("GTX 1060", 6, 1, 12020), card("RTX 3060", 8, 6, 12020)}).name, "RTX 3060");
}

TEST(Machines, PtxClaimsNoLaterVersionThanTheDriverReads) {
    const auto version_for = [](int driver, const std::string& written) {
        return gpu::ptx_for({.driver_version = driver}, "//\n.version " + written + "\n.target sm_75\n");
    };
    EXPECT_EQ(version_for(12020, "9.0"), "//\n.version 8.2\n.target sm_75\n");
    EXPECT_MENTIONS(version_for(12090, "9.0"), ".version 8.2\n");
    EXPECT_MENTIONS(version_for(13000, "9.2"), ".version 9.0\n");
    EXPECT_MENTIONS(version_for(13020, "9.0"), ".version 9.0\n");
    EXPECT_EQ(
        gpu::ptx_for({.driver_version = 12020}, "\n.version 9.0\n.pragma \"used_bytes_mask 7\";\nret;").find(".pragma"),
        std::string::npos);
}

/// .ci/run installs CUDA 12.2's assembler, which is the one inside driver 535, and the stub of that driver's library.
class OldToolkit : public ::testing::Test {
protected:
    void SetUp() override {
        if (folder_.empty()) GTEST_SKIP() << "WARPLENS_OLD_TOOLKIT does not name an environment with CUDA 12.2";
    }

    const std::string folder_ = platform::environment("WARPLENS_OLD_TOOLKIT").value_or("");
    /// This nvcc refuses a compiler as new as the environment's.
    const Words old_nvcc_{"WARPLENS_NVCC=" + folder_ + "/bin/nvcc", "NVCC_CCBIN=/usr/bin/g++"};
};

TEST_F(OldToolkit, ItsDriverHasEveryFunctionThatWeCall) {
    EXPECT_EQ(gpu::Driver((folder_ + "/targets/x86_64-linux/lib/stubs/libcuda.so").c_str()).missing(), Words{});
}

TEST_F(OldToolkit, ItsNvccBuildsWholePrograms) {
    const Scratch scratch;
    const std::string source = scratch.write("main.cu", R"(#include <cstdio>
__global__ void sum(int* values) { values[threadIdx.x] += __shfl_down(values[threadIdx.x], 1); }
int main() {
    cudaDeviceProp it;
    cudaGetDeviceProperties(&it, 0);
    printf("%d: %d SMs, %d.%d, %zu, %d\n", CUDART_VERSION, it.multiProcessorCount, it.major, it.minor,
           it.sharedMemPerBlockOptin, it.clockRate > 0);
    int* values;
    cudaMallocManaged(&values, 32 * sizeof(int));
    for (int i = 0; i < 32; i++) values[i] = i;
    cudaMemPrefetchAsync(values, 32 * sizeof(int), 0);
    sum<<<1, 32>>>(values);
    cudaThreadSynchronize();
    sum<<<1, 2048>>>(values);
    printf("%d %s\n", values[4], cudaGetErrorName(cudaGetLastError()));
    cudaFree(values);
})");
    const Finished done = run_warplens({"exec", source, "--backend", "emulator", "--gpu", "h100"}, old_nvcc_);
    EXPECT_EQ(done.out, "12020: 132 SMs, 9.0, 232448, 1\n9 cudaErrorInvalidConfiguration\n") << done.err;
    EXPECT_MENTIONS(done.err, "main.cu:14: error: invalid-launch");
    EXPECT_MENTIONS(done.err, "The error is cudaErrorInvalidConfiguration.");
}

TEST_F(OldToolkit, TheWindowNamesTheErrorThatTheProgramGot) {
    Driver window(emulated({test_data("whole_programs/block-too-large.cu")}), "1280x720", old_nvcc_);
    window.click("run program");
    ASSERT_TRUE(window.shows("output", "cudaErrorInvalidConfiguration"));
    window.click("open launch");
    EXPECT_TRUE(window.shows("picture", "over the limit of 1,024 (cudaErrorInvalidConfiguration)"));
}

TEST_F(OldToolkit, AssemblesEveryLessonGuardedAndOptimised) {
    const Scratch scratch;
    const auto errors_in = [&](const std::string& ptx, int driver_version) {
        const std::string file = scratch.write("k.ptx", gpu::ptx_for({.driver_version = driver_version}, ptx));
        const Finished done =
            Process({folder_ + "/bin/ptxas", "-arch=sm_75", "-O0", file, "-o", scratch / "k.cubin"}).wait();
        return done.status == 0 ? "" : "ptxas: " + done.err;
    };
    EXPECT_MENTIONS(errors_in(gpu::support_code().totals, 13000), "Unsupported .version");
    EXPECT_EQ(errors_in(gpu::support_code().totals, 12020), "");
    EXPECT_EQ(errors_in(support_ptx("stopwatch.cu"), 12020), "");
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (size_t variant = 0; variant < lesson->variants.size(); ++variant) {
            SCOPED_TRACE(lesson->id + " " + lesson->variants[variant].id);
            const LaunchSpec spec = spec_of(open_variant(lesson, variant));
            const LaunchPtr traced = emulator_launcher().bind(spec);
            EXPECT_EQ(errors_in(gpu::guard(traced->kernel->flat, *traced, gpu::support_code().guards).text, 12020), "");
            EXPECT_EQ(errors_in(emulator_launcher().kernels().get(spec.code, Build::optimised)->ptx, 12020), "");
        }
    }
}

TEST(Machines, TheLargeSizeFitsTheFreeMemory) {
    const auto large_n = [](u64 free_bytes) {
        return filling_the_gpu(open_variant(lesson_named("vector-add"), 0,
                                            {.multiprocessors = 20, .has_gpu = true, .free_bytes = free_bytes}))
            .value()
            .numbers.at("n");
    };
    EXPECT_EQ(large_n(u64{8} << 30), 1 << 26);
    EXPECT_EQ(large_n(u64{1} << 30), 1 << 24);
    EXPECT_GE(large_n(0), 21);
}

/// The real GPU, described as another.
class DisguisedGpu : public ::testing::Test {
protected:
    void SetUp() override {
        if (!device_.usable()) GTEST_SKIP() << "no GPU: " << device_.lack;
    }

    static ProgramTrace run_transfers(Launcher& launcher, const std::string& step_id) {
        const LessonPtr lesson = lesson_named("transfers");
        const Document document = open_step(lesson, *std::ranges::find(lesson->steps, step_id, &LessonStep::id));
        return run_host_script(launcher, {document.variant()->host.value(), document.edits, document.numbers},
                               spec_of(document), {});
    }

    static LaunchSpec counting(u32 blocks, int steps) {
        const std::string source =
            "__global__ void k(int* p, int steps) {\nvolatile int s = 0;\n#pragma unroll 1\n"
            "for (int i = 0; i < steps; i++) s = s + (i & 1);\np[blockIdx.x * blockDim.x + threadIdx.x] = s; }";
        LaunchSpec spec = kernel_spec(source, {blocks}, {32},
                                      {{"p", fmt::format("i32[{}]", blocks * 32)}, {"steps", std::to_string(steps)}});
        spec.max_steps = u64{1} << 30;
        return spec;
    }

    gpu::Device device_ = gpu_launcher().device();
};

TEST_F(DisguisedGpu, WithDriver535DrawsAndTimesAndModelsHostCalls) {
    device_.driver_version = 12020;
    Launcher launcher(device_);
    const LaunchSpec spec = lesson_spec("stencil", "shared");
    const RunResult result = launcher.run(spec);
    EXPECT_EQ(result.maps.backend, BackendKind::gpu) << result.why_emulated;
    expect_same_maps(result.maps, emulator_launcher().run(spec).maps);
    EXPECT_TRUE(Profiler(launcher).time(spec, result.report, {}).gpu);
    EXPECT_MENTIONS(run_transfers(launcher, "managed").origin, "this one stops at CUDA 12.2");
}

TEST_F(DisguisedGpu, UnderWsl2ManagedMemoryIsNotTouchedTooSoon) {
    device_.shares_managed_memory = false;
    Launcher launcher(device_);
    EXPECT_MENTIONS(run_transfers(launcher, "managed-too-soon").origin, "while a kernel runs is a crash");
    EXPECT_MENTIONS(run_transfers(launcher, "managed").origin, "Real CUDA calls");
}

TEST_F(DisguisedGpu, WithAWatchdogDrawsTheSamePictureInParts) {
    device_.watchdog_seconds = 2;
    device_.multiprocessors = 1;
    Launcher launcher(device_);
    for (const LaunchSpec& spec : {lesson_spec("brighten", "guarded"), lesson_spec("volume", "guarded"),
                                   lesson_spec("vector-add", "unguarded", {{"n", 100'000}}, Dim3{64})}) {
        const RunResult parts = run_unchecked(launcher, spec);
        ASSERT_EQ(parts.maps.backend, BackendKind::gpu) << parts.why_emulated;
        const RunResult whole = run_unchecked(gpu_launcher(), spec);
        expect_same_maps(parts.maps, whole.maps);
        EXPECT_EQ(parts.maps.threads_idle, whole.maps.threads_idle);
        EXPECT_EQ(count_of(parts, FindingKind::out_of_bounds), count_of(whole, FindingKind::out_of_bounds));
    }
}

TEST_F(DisguisedGpu, WithAWatchdogLeavesALongBlockToTheEmulator) {
    device_.watchdog_seconds = 0.002;
    Launcher launcher(device_);
    const RunResult result = run_unchecked(launcher, counting(1, 1'000'000));
    EXPECT_MENTIONS(result.why_emulated, "too long for a GPU that drives a display");
    EXPECT_EQ(values_of(result, "p")[31], 500'000);
    EXPECT_TRUE(launcher.has_gpu());
}

TEST_F(DisguisedGpu, WithAWatchdogRunsALongLaunchAndCancelsItButDoesNotTimeIt) {
    // One block at a time, each of which takes a small share of the limit.
    device_.watchdog_seconds = 0.4;
    device_.multiprocessors = device_.blocks_an_sm = 1;
    Launcher launcher(device_);
    const LaunchSpec spec = counting(80, 200'000);
    const RunResult result = run_unchecked(launcher, spec);
    EXPECT_EQ(result.maps.backend, BackendKind::gpu) << result.why_emulated;
    EXPECT_EQ(values_of(result, "p").back(), 100'000);
    const CheckReport report = emulator_launcher().run(counting(1, 10)).report;
    EXPECT_MENTIONS(Profiler(launcher).time(spec, report, {}).no_gpu_time, "watchdog might end so long a launch");

    std::stop_source stop;
    const LaunchPtr long_launch = launcher.bind(counting(20'000, 200'000));
    const std::jthread canceller([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(300));
        stop.request_stop();
    });
    EXPECT_THROW(launcher.run(long_launch, {.goal = Goal::maps, .stop = stop.get_token()}), Cancelled);
}

}  // namespace
}  // namespace warplens::testing
