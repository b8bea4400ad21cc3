// What the steps say about speed, held against the times that were recorded on a GPU, and against the model's.
#include "support/launches.h"

namespace warplens::testing {
namespace {

/// The step's own time over that of its last rival lies between these.
using Claim = std::pair<double, double>;

std::map<std::string, Claim> claims_by_step() {
    return {{"brighten best-shape", {0.2, 0.8}},    {"hardware uniform", {0.4, 0.6}},
            {"coalescing columns", {2, 10}},        {"coalescing transpose", {2, 10}},
            {"coalescing tile", {0.2, 0.8}},        {"coalescing padding", {0.3, 0.8}},
            {"stencil not-free", {0.9, 1.6}},       {"atomics contention", {10, 200}},
            {"atomics private", {0, 0.1}},          {"matmul saved", {0.7, 1.5}},
            {"matmul real-size", {0.3, 0.8}},       {"matmul tuned", {0.1, 0.4}},
            {"convolution tile-time", {0.4, 0.95}}, {"latency eight-warps", {0.12, 0.16}},
            {"latency full", {0.17, 0.5}},          {"latency tiny-blocks", {2, 10}},
            {"latency kept-out", {1.5, 4}},         {"latency four-loads", {0.3, 0.75}},
            {"roofline free", {0.9, 1.15}},         {"roofline roof", {1.8, 2.2}},
            {"roofline products", {3, 20}},         {"roofline split-warps", {1.8, 2.2}},
            {"roofline whole-warps", {0.45, 0.55}}, {"softmax warp-rows", {0.07, 0.14}},
            {"softmax two-passes", {0.6, 0.95}}};
}

TEST(SpeedClaims, HoldOnTheGpuAndInTheModel) {
    const std::map<std::string, Claim> claims = claims_by_step();
    size_t checked = 0;
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (const LessonStep& step : lesson->steps) {
            const Document own = open_step(lesson, step);
            if (step.against.empty() || own.has_host_script()) continue;
            const std::string name = lesson->id + " " + step.id;
            SCOPED_TRACE(name);
            const auto timed = [&](const Document& document) {
                return emulator_pipeline().estimate(document, emulator_pipeline().prepare(document).resolved,
                                                    {.large = step.large, .keeps_grid = step.speed.has_value()});
            };
            const TimedLaunch mine = timed(own);
            const TimedLaunch rival = timed(rival_of(own, step.against.back()));
            ASSERT_TRUE(claims.contains(name) && mine.recorded && rival.recorded);
            for (const double ratio : {mine.recorded.value().kernel.median / rival.recorded.value().kernel.median,
                                       mine.timing.estimate->seconds / rival.timing.estimate->seconds}) {
                EXPECT_GE(ratio, claims.at(name).first);
                EXPECT_LE(ratio, claims.at(name).second);
            }
            ++checked;
        }
    }
    EXPECT_EQ(checked, claims.size());
}

}  // namespace
}  // namespace warplens::testing
