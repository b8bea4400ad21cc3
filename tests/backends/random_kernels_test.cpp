#include "backends/emulator/emulator_backend.h"
#include "support/assembly.h"
#include "support/emulated_guards.h"
#include "support/launches.h"
#include "support/random_kernel.h"

namespace warplens::testing {
namespace {

RunResult emulated_cleanly(const LaunchSpec& spec) {
    RunResult result = emulator_launcher().run(spec);
    EXPECT_EQ(kinds_of(result), Kinds{});
    EXPECT_GT(totals_of(result, "out").written, 0);
    return result;
}

/// Through the optimised program, which blocks with no checks get.
void expect_same_values_unchecked(const RunResult& wanted) {
    const RunResult lean = emulator::check(wanted.launch, {.coverage = Coverage::none});
    for (size_t buffer = 0; buffer < wanted.bound().buffers.size(); ++buffer)
        EXPECT_TRUE(std::ranges::equal(lean.maps.values(buffer).as<u8>(), wanted.maps.values(buffer).as<u8>()))
            << buffer;
}

TEST(RandomKernels, GiveOnePictureWithAndWithoutGuardsAndAssemble) {
    for (u32 seed = 0; seed < 40 && !HasFailure(); ++seed) {
        const LaunchSpec spec = random_kernel(seed);
        SCOPED_TRACE(fmt::format("seed {}\n{}", seed, spec.code.text));
        const RunResult emulated = emulated_cleanly(spec);
        expect_same_maps(run_guards_in_emulator(*emulated.launch), emulated.maps);
        expect_same_maps(emulator::EmulatorBackend().run(*emulated.launch, {.serial_only = true}), emulated.maps);
        expect_same_values_unchecked(emulated);
        EXPECT_EQ(assembly_errors(spec), "");
    }
}

TEST(EmulatedGuards, DropAndMarkStrayAccessesAsTheEmulatorDoes) {
    for (const LaunchSpec& spec : {lesson_spec("vector-add", "unguarded"), lesson_spec("stencil", "unguarded-halo"),
                                   lesson_spec("brighten", "colour", {{"W", 21}, {"H", 9}}),
                                   lesson_spec("ray-tracing", "reflections", {{"W", 8}, {"H", 4}}, Dim3{8, 4})}) {
        const RunResult emulated = emulator_launcher().run(spec);
        expect_same_maps(run_guards_in_emulator(*emulated.launch), emulated.maps);
    }
}

TEST(EmulatedGuards, GiveTheSamePictureWhenTheLaunchIsMadeInParts) {
    for (const LaunchSpec& spec : {lesson_spec("volume", "guarded"), lesson_spec("grid-stride", "strided"),
                                   lesson_spec("brighten", "guarded", {{"W", 37}, {"H", 21}}, Dim3{8, 4})}) {
        const RunResult emulated = emulator_launcher().run(spec);
        for (const u32 part_blocks : {1, 7})
            expect_same_maps(run_guards_in_emulator(*emulated.launch, part_blocks), emulated.maps);
    }
}

TEST(EmulatedGuards, StillGuardALocalArrayAtAFixedIndexPastItsEnd) {
    const LaunchSpec spec =
        kernel_spec("__global__ void k(int* out) { int a[2] = {1, 2}; a[64] = 3; out[0] = a[1]; out[1] = a[64]; }", {1},
                    {1}, {{"out", "i32[2]=ones"}});
    const RunResult emulated = emulator_launcher().run(spec);
    EXPECT_EQ(values_of(emulated, "out"), (std::vector<double>{2, 0}));
    expect_same_maps(run_guards_in_emulator(*emulated.launch), emulated.maps);
}

/// In parts, which can run side by side.
class RandomKernelsOnGpu : public ::testing::TestWithParam<u32> {};
INSTANTIATE_TEST_SUITE_P(Gpu, RandomKernelsOnGpu, ::testing::Range(0U, 16U),
                         [](const auto& part) { return std::to_string(part.param) + "_gpu"; });

TEST_P(RandomKernelsOnGpu, GiveTheEmulatorsValuesAndOwners) {
    constexpr u32 each = 128;
    if (!gpu_launcher().has_gpu()) GTEST_SKIP() << "no GPU: " << gpu_launcher().gpu_lack();
    for (u32 seed = GetParam() * each; seed < (GetParam() + 1) * each && !HasFailure(); ++seed) {
        const LaunchSpec spec = random_kernel(seed);
        SCOPED_TRACE(fmt::format("seed {}\n{}", seed, spec.code.text));
        const RunResult drawn = run_unchecked(gpu_launcher(), spec);
        ASSERT_EQ(drawn.maps.backend, BackendKind::gpu) << drawn.why_emulated;
        expect_same_maps(drawn.maps, emulated_cleanly(spec).maps);
        expect_same_values_unchecked(drawn);
    }
}

}  // namespace
}  // namespace warplens::testing
