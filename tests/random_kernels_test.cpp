#include "support/assembly.h"
#include "support/emulated_guards.h"
#include "support/launches.h"
#include "support/random_kernel.h"

namespace warplens::testing {
namespace {

Outcome emulated_cleanly(const Scene& scene) {
    Outcome outcome = emulator_engine().run(scene);
    EXPECT_EQ(kinds_of(outcome), Kinds{});
    EXPECT_GT(totals_of(outcome, "out").written, 0);
    return outcome;
}

TEST(RandomKernels, GiveOnePictureWithAndWithoutGuardsAndAssemble) {
    for (u32 seed = 0; seed < 40 && !HasFailure(); ++seed) {
        const Scene scene = random_kernel(seed);
        SCOPED_TRACE(fmt::format("seed {}\n{}", seed, scene.code.text));
        const Outcome emulated = emulated_cleanly(scene);
        expect_same_planes(run_guards_in_emulator(*emulated.prepared), emulated.picture);
        expect_same_planes(emulate(*emulated.prepared, {.exact_only = true}), emulated.picture);
        EXPECT_EQ(assembly_errors(scene, Build::traced), "");
    }
}

TEST(EmulatedGuards, DropAndMarkStrayAccessesAsTheEmulatorDoes) {
    for (const Scene& scene : {lesson_scene("vector-add", "unguarded"), lesson_scene("stencil", "unguarded-halo"),
                               lesson_scene("brighten", "colour", {{"W", 21}, {"H", 9}})}) {
        const Outcome emulated = emulator_engine().run(scene);
        expect_same_planes(run_guards_in_emulator(*emulated.prepared), emulated.picture);
    }
}

/// In parts, which can run side by side.
class RandomKernelsOnGpu : public ::testing::TestWithParam<u32> {};
INSTANTIATE_TEST_SUITE_P(Gpu, RandomKernelsOnGpu, ::testing::Range(0U, 16U),
                         [](const auto& part) { return std::to_string(part.param) + "_gpu"; });

TEST_P(RandomKernelsOnGpu, GiveTheEmulatorsValuesAndOwners) {
    constexpr u32 each = 128;
    if (!gpu_engine().has_gpu()) GTEST_SKIP() << "no GPU: " << gpu_engine().gpu_lack();
    for (u32 seed = GetParam() * each; seed < (GetParam() + 1) * each && !HasFailure(); ++seed) {
        const Scene scene = random_kernel(seed);
        SCOPED_TRACE(fmt::format("seed {}\n{}", seed, scene.code.text));
        const Outcome drawn = gpu_engine().draw(scene);
        ASSERT_EQ(drawn.picture.backend, Backend::gpu) << drawn.why_emulated;
        expect_same_planes(drawn.picture, emulated_cleanly(scene).picture);
    }
}

}  // namespace
}  // namespace warplens::testing
