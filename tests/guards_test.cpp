#include <thread>

#include "gpu/cuda.h"
#include "support/assembly.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

TEST(GuardedPtx, OfEveryLessonAssemblesInBothBuilds) {
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (size_t variant = 0; variant < lesson->variants.size(); ++variant) {
            for (const Build build : {Build::traced, Build::optimised}) {
                EXPECT_EQ(assembly_errors(scene_of(open_variant(lesson, variant)), build), "")
                    << lesson->id << " " << variant;
            }
        }
    }
}

ON_EACH_BACKEND(Backends);

TEST_P(Backends, ALongLaunchCanBeCancelled) {
    Scene scene = kernel_scene("__global__ void k(volatile int* p) { while (*p == 0) {} }", {1000}, {256},
                               {{"p", "i32[1]=zeros"}});
    scene.max_steps = 200'000'000;
    std::stop_source stop;
    const std::jthread canceller([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(800));
        stop.request_stop();
    });
    EXPECT_THROW(engine().draw(scene, nullptr, stop.get_token()), Cancelled);
    EXPECT_EQ(totals_of(run(lesson_scene("vector-add", "guarded")), "c").written, 21);
}

class Gpu : public ::testing::Test {
protected:
    void SetUp() override {
        if (!gpu_engine().device().usable()) GTEST_SKIP() << "no GPU: " << gpu_engine().gpu_lack();
    }
};

TEST_F(Gpu, DrawsEveryRaceFreeVariantExactlyAsTheEmulatorDoes) {
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (size_t variant = 0; variant < lesson->variants.size(); ++variant) {
            SCOPED_TRACE(lesson->id + " " + lesson->variants[variant].id);
            const Scene scene = scene_of(open_variant(lesson, variant));
            const Outcome emulated = emulator_engine().run(scene);
            if (lesson->variants[variant].varies || kinds_of(emulated).contains("race") ||
                kinds_of(emulated).contains("uninitialized-read"))
                continue;
            const Outcome drawn = gpu_engine().draw(scene);
            ASSERT_EQ(drawn.picture.backend, Backend::gpu) << drawn.why_emulated;
            expect_same_planes(drawn.picture, emulated.picture);
            EXPECT_EQ(drawn.picture.threads_idle, emulated.picture.threads_idle);
            for (size_t index = 0; index < drawn.findings.size(); ++index)
                EXPECT_EQ(drawn.findings[index].message, emulated.findings.at(index).message);
        }
    }
}

// In a process of its own, since a lost context never comes back.
TEST_F(Gpu, ALostContextLeavesTheEmulator) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto lose_context_and_run = [] {
        const gpu::LoadedKernel trap(
            compile({.file_name = "trap.cu", .text = R"(extern "C" __global__ void k() { __trap(); })"},
                    Build::optimised)
                .ptx,
            "k");
        trap.launch({}, {}, nullptr);
        cudaDeviceSynchronize();
        const Outcome outcome = gpu_engine().run(lesson_scene("vector-add", "guarded"));
        std::fprintf(stderr, "%s, and c[20] is %g", gpu_engine().why_emulated(outcome).c_str(),
                     values_of(outcome, "c")[20]);
        std::_Exit(0);
    };
    EXPECT_EXIT(lose_context_and_run(), ::testing::ExitedWithCode(0), "the CUDA context was lost, and c.20. is 231");
}

TEST_F(Gpu, SurvivesBillionsOfStrayAccesses) {
    const Outcome outcome = gpu_engine().run(lesson_scene("vector-add", "unguarded", {}, Dim3{1024}, Dim3{1'000'000}));
    EXPECT_EQ(count_of(outcome, FindingKind::out_of_bounds), 3 * (1'024'000'000ULL - 21));
    EXPECT_NE(outcome.verdict.value().gap, "");
    EXPECT_EQ(gpu_engine().run(lesson_scene("vector-add", "guarded")).picture.backend, Backend::gpu);
}

}  // namespace
}  // namespace warplens::testing
