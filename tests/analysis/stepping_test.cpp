#include "analysis/trace/thread_history.h"
#include "backends/emulator/emulator_backend.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

struct Replayed {
    LaunchPtr launch;
    Trace trace;

    Replayed(const LaunchSpec& spec, u32 block)
        : launch(emulator_launcher().bind(spec)), trace(emulator::replay(*launch, block, true)) {}
    [[nodiscard]] const BoundLaunch& bound() const { return *launch; }
    [[nodiscard]] ThreadHistory history(ThreadId thread) const {
        return history_of(bound(), trace, thread, trace.steps.size());
    }
};

std::vector<std::string> deeds_of(const ThreadHistory& history) {
    std::vector<std::string> events;
    events.reserve(history.events.size());
    for (const ThreadEvent& event : history.events) events.push_back(std::to_string(event.line) + " " + event.text);
    return events;
}

TEST(ThreadHistory, FillsTheIndexArithmeticInWithTheThreadsNumbers) {
    const ThreadHistory history =
        Replayed(lesson_spec("vector-add", "guarded", {{"n", 1000}}, Dim3{256}), 3).history(773);
    ASSERT_EQ(history.formulas.size(), 1);
    EXPECT_EQ(filled_text(history.formulas[0].terms), "3 * 256 + 5");
    EXPECT_EQ(history.formulas[0].result, "773");
    EXPECT_EQ(deeds_of(history), (std::vector<std::string>{"4 773 < 1000 is true", "5 reads  a[773] = 774",
                                                           "5 reads  b[773] = 7740", "5 writes c[773] = 8514"}));
}

TEST(ThreadHistory, TakesResultsFromTheRunAndNotFromTheText) {
    const ThreadHistory history =
        Replayed(kernel_spec("__global__ void k(int* out) {\nunsigned char i = threadIdx.x * 100;\nout[i] = 1; }", {1},
                             {4}, {{"out", "i32[256]=zeros"}}),
                 0)
            .history(3);
    EXPECT_EQ(filled_text(history.formulas.at(0).terms), "3 * 100");
    EXPECT_EQ(history.formulas[0].result, "44");
}

TEST(ThreadHistory, ShowsAnIdleThreadTurnedAwayByTheWholeCondition) {
    const Replayed replayed(lesson_spec("brighten", "guarded"), 31);
    EXPECT_EQ(deeds_of(replayed.history(31 * 256 + 4)), (std::vector<std::string>{"5 500 < 500 && 0 < 300 is false"}));
}

TEST(ThreadHistory, FollowsVariablesThroughBranchesLoopsAndStructs) {
    const Replayed replayed(kernel_spec("__global__ void k(float* out) {\nint n = 0;\nfor (int j = 0; j < "
                                        "threadIdx.x; j++)\nif (j % 2) n += 10; else n += 1;\n"
                                        "float2 p = make_float2(n, 0.5f);\nout[threadIdx.x] = p.x + p.y; }",
                                        {1}, {8}, {{"out", "f32[8]"}}),
                            0);
    const auto variables = replayed.history(5).variables;
    EXPECT_EQ((Values(variables.begin(), variables.end())),
              (Values{{"n", "23"}, {"j", "5"}, {"p.x", "23"}, {"p.y", "0.5"}}));
}

TEST(Stepping, ByBarrierStopsWithEveryThreadWaitingAndTheTileFull) {
    const Replayed replayed(lesson_spec("stencil", "shared", {{"n", 200}}, Dim3{64}), 1);
    const size_t barrier = next_pause(replayed.trace, 0, StepBy::barrier, true);
    const BlockState state = state_after(replayed.bound(), replayed.trace, barrier);
    EXPECT_EQ(std::ranges::count(state.threads, BlockState::Activity::waiting, &BlockState::Thread::activity), 64);
    EXPECT_EQ(std::ranges::count_if(state.elements, [](const auto& entry) { return entry.second.writer.has_value(); }),
              70);
    EXPECT_EQ(next_pause(replayed.trace, barrier, StepBy::barrier, true), replayed.trace.steps.size());
    EXPECT_EQ(next_pause(replayed.trace, replayed.trace.steps.size(), StepBy::barrier, false), barrier);
}

TEST(Stepping, ByLineMasksOffTheLanesThatFailTheCheck) {
    const Replayed replayed(lesson_spec("vector-add", "guarded"), 2);
    std::vector<std::pair<int, Mask>> visited;
    for (size_t steps = 0; steps < replayed.trace.steps.size();) {
        steps = next_pause(replayed.trace, steps, StepBy::line, true);
        visited.emplace_back(replayed.trace.steps[steps - 1].at.line, replayed.trace.steps[steps - 1].at.lanes);
    }
    EXPECT_EQ(visited, (std::vector<std::pair<int, Mask>>{{1, 0xFF}, {3, 0xFF}, {4, 0xFF}, {5, 0x1F}, {6, 0xFF}}));
}

TEST(Stepping, ABlockSeesWhatEarlierBlocksWrote) {
    const LaunchSpec spec = kernel_spec(
        "__global__ void k(int* next, int* out) { int mine = atomicAdd(next, 1);\nout[mine] = blockIdx.x; }", {5}, {1},
        {{"next", "i32[1]=zeros"}, {"out", "i32[5]"}});
    EXPECT_TRUE(emulator_launcher().run(spec).report.blocks_interact);
    EXPECT_EQ(deeds_of(Replayed(spec, 3).history(3)).back(), "2 writes out[3] = 3");
    EXPECT_FALSE(emulator_launcher().run(lesson_spec("stencil", "shared")).report.blocks_interact);
}

TEST(Stepping, AnElementSaysWhereItsValueCameFrom) {
    const Replayed replayed(lesson_spec("stencil", "shared"), 1);
    const auto origin = [&](const std::string& array, i64 element, size_t steps) {
        const auto region = static_cast<u32>(
            std::ranges::find_if(replayed.bound().regions,
                                 [&](const Region& it) { return it.name == array && it.space != Space::parameter; }) -
            replayed.bound().regions.begin());
        return origin_of(replayed.bound(), replayed.trace, state_after(replayed.bound(), replayed.trace, steps), region,
                         element, false);
    };
    EXPECT_EQ(origin("tile", 1, ~size_t{0}),
              "tile[1] = 14 was stored by block 1, thread 1 on line 10, after it read in[14].");
    EXPECT_EQ(origin("tile", 1, 0), "Nothing has been stored in tile[1].");
    EXPECT_EQ(origin("in", 14, 0), "in[14] = 14 is as the host left it.");
}

TEST(Stepping, ALongBlockGivesATruncatedTrace) {
    EXPECT_TRUE(Replayed(kernel_spec("__global__ void k(int* p) { while (p[threadIdx.x] >= 0) p[threadIdx.x]++; }", {1},
                                     {32}, {{"p", "i32[32]=zeros"}}),
                         0)
                    .trace.truncated);
}

}  // namespace
}  // namespace warplens::testing
