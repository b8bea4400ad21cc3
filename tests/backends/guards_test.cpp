#include <thread>

#include "backends/cuda/cuda.h"
#include "core/finding.h"
#include "support/assembly.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

TEST(GuardedPtx, OfEveryLessonAssembles) {
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (size_t variant = 0; variant < lesson->variants.size(); ++variant)
            EXPECT_EQ(assembly_errors(spec_of(open_variant(lesson, variant))), "") << lesson->id << " " << variant;
    }
}

ON_EACH_BACKEND(Backends);

TEST_P(Backends, ALongLaunchCanBeCancelled) {
    LaunchSpec spec =
        kernel_spec("__global__ void k(volatile int* p) { for (long i = 0; *p == 0; i++) if (i < 0) break; }", {1000},
                    {256}, {{"p", "i32[1]=zeros"}});
    spec.max_steps = 200'000'000;
    const LaunchPtr launch = launcher().bind(spec);
    std::stop_source stop;
    std::jthread canceller([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(800));
        stop.request_stop();
    });
    EXPECT_THROW(launcher().run(launch, {.goal = Goal::maps, .stop = stop.get_token()}), Cancelled);
    canceller.join();
    EXPECT_EQ(totals_of(run(lesson_spec("vector-add", "guarded")), "c").written, 21);
}

class Gpu : public ::testing::Test {
protected:
    void SetUp() override {
        if (!gpu_launcher().device().usable()) GTEST_SKIP() << "no GPU: " << gpu_launcher().gpu_lack();
    }
};

std::vector<std::string> described(const std::vector<Finding>& findings) {
    std::vector<std::string> lines;
    lines.reserve(findings.size());
    for (const Finding& finding : findings)
        lines.push_back(fmt::format("{} x{}: {}", id_of(finding.kind), finding.count, finding.message));
    return lines;
}

TEST_F(Gpu, DrawsEveryRaceFreeVariantExactlyAsTheEmulatorDoes) {
    size_t findings_compared = 0;
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (size_t variant = 0; variant < lesson->variants.size(); ++variant) {
            SCOPED_TRACE(lesson->id + " " + lesson->variants[variant].id);
            const LaunchSpec spec = spec_of(open_variant(lesson, variant));
            const RunResult emulated = emulator_launcher().run(spec);
            if (lesson->variants[variant].varies || kinds_of(emulated).contains("race") ||
                kinds_of(emulated).contains("uninitialized-read"))
                continue;
            const RunResult drawn = run_unchecked(gpu_launcher(), spec);
            ASSERT_EQ(drawn.maps.backend, BackendKind::gpu) << drawn.why_emulated;
            expect_same_maps(drawn.maps, emulated.maps);
            EXPECT_EQ(drawn.maps.threads_idle, emulated.maps.threads_idle);
            // Drawing gives the findings that the maps alone show. A kernel with warp-level calls is checked in full
            // first.
            const std::vector<Finding> wanted = drawn.report.is_checked
                                                    ? emulated.report.findings
                                                    : run_unchecked(emulator_launcher(), spec).report.findings;
            EXPECT_EQ(described(drawn.report.findings), described(wanted));
            findings_compared += wanted.size();
        }
    }
    EXPECT_GT(findings_compared, 0);
}

// In a process of its own, since a lost context never comes back.
TEST_F(Gpu, ALostContextLeavesTheEmulator) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto lose_context_and_run = [] {
        const gpu::LoadedKernel trap(
            gpu_launcher().device(),
            compile({.file_name = "trap.cu", .text = R"(extern "C" __global__ void k() { __trap(); })"},
                    Build::optimised)
                .ptx,
            "k");
        trap.launch({}, {}, nullptr);
        cudaDeviceSynchronize();
        const RunResult result = gpu_launcher().run(lesson_spec("vector-add", "guarded"));
        std::fprintf(stderr, "%s, and c[20] is %g", gpu_launcher().why_emulated(result).str().c_str(),
                     values_of(result, "c")[20]);
        std::_Exit(0);
    };
    EXPECT_EXIT(lose_context_and_run(), ::testing::ExitedWithCode(0), "the CUDA context was lost, and c.20. is 231");
}

TEST_F(Gpu, SurvivesBillionsOfStrayAccesses) {
    const RunResult result =
        gpu_launcher().run(lesson_spec("vector-add", "unguarded", {}, Dim3{1024}, Dim3{1'000'000}));
    EXPECT_EQ(count_of(result, FindingKind::out_of_bounds), 3 * (1'024'000'000ULL - 21));
    EXPECT_NE(result.report.unchecked, "");
    EXPECT_EQ(gpu_launcher().run(lesson_spec("vector-add", "guarded")).maps.backend, BackendKind::gpu);
}

}  // namespace
}  // namespace warplens::testing
