// A whole program's trace: how it folds, and that no request can break it.

#include <random>

#include "core/finding.h"
#include "program/folded_calls.h"
#include "support/launches.h"
#include "support/noisy_program.h"

namespace warplens::testing {
namespace {

TEST(ProgramRequests, NoiseIsAnsweredOrRefused) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a test must repeat.
    std::set<std::string_view> kinds;
    u64 launches = 0;
    for (int round = 0; round < 1500; ++round) {
        std::string noise(3000, '\0');
        for (char& byte : noise) byte = static_cast<char>(random());
        refusal_of([&] {
            const ProgramTrace trace = serve_noise(noise, emulator_launcher());
            for (const ProgramFinding& finding : trace.findings) kinds.insert(id_of(finding.kind));
            launches += trace.launch_count;
        });
    }
    EXPECT_GT(launches, 0) << "the noise must reach the launches";
    EXPECT_GE(kinds.size(), 5) << "the noise must reach the checks";
}

TEST(FoldedCalls, ALoopIsOneCallForEachOfItsLines) {
    using Kind = HostCall::Kind;
    ProgramTrace trace;
    const auto add = [&](Kind kind, int line, const char* function) {
        trace.steps.push_back({{.kind = kind, .line = line, .function = function}});
    };
    add(Kind::allocate, 1, "cudaMalloc");
    add(Kind::allocate, 2, "cudaMalloc");
    for (int round = 0; round < 3; ++round) {
        add(Kind::launch, 4, "step");
        add(Kind::copy, 5, "cudaMemcpy");
    }
    const FoldedCalls folded(trace);
    ASSERT_EQ(folded.calls.size(), 3);
    EXPECT_EQ(folded.calls[0].last_line, 2);
    EXPECT_EQ(folded.calls[1].steps, (std::vector<size_t>{2, 4, 6}));
    EXPECT_EQ(folded.step_of(2, 3), std::nullopt);
    EXPECT_EQ(folded.step_of(2, 7), 5);
}

}  // namespace
}  // namespace warplens::testing
