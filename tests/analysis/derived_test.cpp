// What views draw, as analysis/ derives it from a run.
#include "analysis/checks/gpu_safety.h"
#include "analysis/trace/block_footprint.h"
#include "analysis/trace/thread_history.h"
#include "analysis/trace/tile_flow.h"
#include "backends/emulator/emulator_backend.h"
#include "core/finding.h"
#include "support/launches.h"

namespace warplens::testing {

namespace {

constexpr size_t all_steps = ~size_t{0};

std::vector<std::optional<double>> intended(const std::string& update, const std::string& start) {
    const RunResult result =
        emulator_launcher().run(kernel_spec("__global__ void k(float* bins) { int t = threadIdx.x; " + update + " }",
                                            {2}, {8}, {{"bins", "f32[2]=" + start}}));
    const auto& all = result.report.intended_values;
    return all.empty() ? std::vector<std::optional<double>>{} : all.begin()->second;
}

TEST(LostUpdates, AddWhatEachThreadMeantToAdd) {
    using Values = std::vector<std::optional<double>>;
    EXPECT_EQ(intended("bins[t % 2] += 1;", "zeros"), (Values{8, 8}));
    EXPECT_EQ(intended("bins[t % 2] += t;", "zeros"), (Values{24, 32}));
    EXPECT_EQ(intended("bins[t % 2] += 0.25f;", "100"), (Values{102, 102}));
    EXPECT_EQ(intended("if (t < 4) atomicAdd(bins, 3); else bins[0] += 2;", "zeros"), (Values{40, 0}));
    EXPECT_EQ(intended("bins[0] = t;", "zeros"), (Values{std::nullopt, 0})) << "a plain store is no update";
    EXPECT_EQ(intended("atomicAdd(bins + t % 2, t);", "zeros"), Values{}) << "nothing is lost without a race";
}

std::string arithmetic_of(const LaunchSpec& spec, ThreadId thread) {
    const LaunchPtr launch = emulator_launcher().bind(spec);
    const Trace trace = emulator::replay(*launch, launch->launch().block_of(thread), false);
    return history_of(*launch, trace, thread, all_steps).accesses.back().arithmetic;
}

TEST(ThreadHistory, NamesAChannelByTheKernelsOwnIndex) {
    struct Case {
        std::string type, buffer, store, written, pixel;
    };
    for (const auto& [type, buffer, store, written, pixel] :
         std::vector<Case>{{"unsigned char", "u8[2,2,3]", "p[3 * t + 1] = 9;", "writes p[7] = 9", "p[6..8]"},
                           {"float", "f32[2,2,4]", "p[4 * t + 3] = 9;", "writes p[11] = 9", "p[8..11]"},
                           {"uchar3", "u8[2,2,3]", "p[t].y = 9;", "writes p[2] = 9", "p[2]"},
                           {"unsigned char", "u8[2,2]", "p[t] = 9;", "writes p[2] = 9", "p[2]"}}) {
        const LaunchPtr launch = emulator_launcher().bind(
            kernel_spec(fmt::format("__global__ void k({}* p) {{\nint t = threadIdx.x;\n{}\n}}", type, store), {1}, {4},
                        {{"p", buffer + "=zeros"}}));
        const ThreadHistory history = history_of(*launch, emulator::replay(*launch, 0, false), 2, all_steps);
        EXPECT_EQ(history.events.back().text.str(), written) << type;
        EXPECT_EQ(element_name(launch->buffer(0), 2).str(), pixel) << type;
    }
}

TEST(IndexArithmetic, IsTheKernelsOwn) {
    const auto of = [](const std::string& store, const std::string& buffer = "i32[64]") {
        return arithmetic_of(
            kernel_spec("__global__ void k(int* p, int W) {\nint x = threadIdx.x, y = threadIdx.y;\n" + store + "\n}",
                        {1}, {4, 4}, {{"p", buffer}, {"W", "5"}}),
            11);
    };
    EXPECT_EQ(of("p[y * W + x] = 1;"), "y * W + x = 2 * 5 + 3");
    EXPECT_EQ(of("int i = x * W + y;\np[i] = 1;"), "x * W + y = 3 * 5 + 2");
    EXPECT_EQ(of("*(p + y * W + x) = 1;"), "");
    EXPECT_EQ(of("p[y * W + x] = 1;", "i32[64]+2"), "") << "it would not add up to the element";

    const Numbers sides{{"W", 8}, {"H", 4}, {"D", 2}};
    EXPECT_EQ(arithmetic_of(lesson_spec("volume", "wrong-stride", sides, Dim3{8, 4, 2}), 33),
              "(z * W + y) * W + x = (1 * 8 + 0) * 8 + 1");
}

TEST(ReadBeforeLoaded, IsOneAnswerForEveryView) {
    for (const auto& [variant, expected] : {std::pair{"shared", false}, {"no-halo", true}}) {
        const LaunchPtr launch = emulator_launcher().bind(lesson_spec("stencil", variant));
        const Trace trace = emulator::replay(*launch, 1, false);
        const BlockState state = state_after(*launch, trace, all_steps);
        const std::set<ThreadId> misled = tile_flow(*launch, trace).misled;
        EXPECT_EQ(!misled.empty(), expected);
        EXPECT_EQ(footprint_of(*launch, trace, all_steps, {}).misled, misled);
        EXPECT_EQ(std::ranges::any_of(state.elements, [](const auto& entry) { return entry.second.read_too_soon; }),
                  expected);
    }
}

TEST(UnguardedCode, NeedsAWholeCheckWithNothingHarmful) {
    const auto allowed = [](const CheckReport& report) { return why_not_unguarded(report).empty(); };
    EXPECT_TRUE(allowed({.is_checked = true}));
    EXPECT_TRUE(allowed({{{FindingKind::wrong_result},
                          {FindingKind::unwritten_output},
                          {FindingKind::barrier_divergence, Severity::warning}},
                         true}));
    EXPECT_FALSE(allowed({}));
    EXPECT_FALSE(allowed({{{FindingKind::race}}, true}));
    EXPECT_FALSE(allowed({.is_checked = true, .unchecked = "it ended early"}));
}

}  // namespace

}  // namespace warplens::testing
