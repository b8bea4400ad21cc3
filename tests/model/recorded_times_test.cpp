// Estimates against the times that real GPUs took. tests/times/README.md has the sets.
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "core/inputs/notation.h"
#include "model/estimator.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

struct Outcome {
    std::string job;
    double real = 0;
    double estimated = 0;
};

LaunchSpec spec_in(const std::string& set, const nlohmann::json& launch) {
    const std::string file = launch.at("file");
    LaunchSpec spec{.code = {file, read_file(test_data("times/" + set + "/" + file)), launch.at("kernel")}};
    for (size_t axis = 0; axis < launch.at("grid").size(); ++axis) spec.launch.grid[axis] = launch["grid"][axis];
    for (size_t axis = 0; axis < launch.at("block").size(); ++axis) spec.launch.block[axis] = launch["block"][axis];
    spec.launch.shared_bytes = launch.value("shared", 0);
    for (const auto& [name, text] : launch.at("args").items())
        spec.arguments[name] = parse_argument(text.get<std::string>());
    return spec;
}

double share_in_order(const std::vector<Outcome>& outcomes) {
    double pairs = 0;
    double in_order = 0;
    for (const Outcome& slow : outcomes) {
        for (const Outcome& fast : outcomes) {
            if (slow.job != fast.job || slow.real <= 1.3 * fast.real) continue;
            ++pairs;
            in_order += slow.estimated > 1.1 * fast.estimated ? 1 : 0;
        }
    }
    return in_order / pairs;
}

class RecordedTimes : public ::testing::TestWithParam<std::tuple<std::string, std::string>> {};
INSTANTIATE_TEST_SUITE_P(Set, RecordedTimes,
                         ::testing::Values(std::tuple{"mended", "h100"}, std::tuple{"unseen", "h100"},
                                           std::tuple{"unseen", "h200"}),
                         [](const auto& set) { return std::get<0>(set.param) + "_" + std::get<1>(set.param); });

TEST_P(RecordedTimes, AreNearTheEstimates) {
    const auto& [set, gpu] = GetParam();
    std::vector<Outcome> outcomes;
    double errors = 0;
    double near = 0;
    double worst = 1;
    for (const nlohmann::json& launch :
         nlohmann::json::parse(read_file(test_data("times/" + set + "/launches.json")))) {
        const model::Estimate estimate =
            model::estimate_launch(emulator_launcher(), spec_in(set, launch), {model::find_gpu(gpu)});
        const Outcome& outcome =
            outcomes.emplace_back(launch.at("job"), launch.at("us").at(gpu), estimate.seconds * 1e6);
        const double factor = std::max(outcome.estimated / outcome.real, outcome.real / outcome.estimated);
        errors += std::abs(outcome.estimated / outcome.real - 1);
        near += factor <= 1.5 ? 1 : 0;
        worst = std::max(worst, factor);
        EXPECT_LE(factor, 3) << launch.dump();
    }
    const auto count = static_cast<double>(outcomes.size());
    fmt::print(
        "{} launches: mean error {:.1f}%, within 1.5 times {:.0f}%, worst {:.2f} times, pairs in order {:.0f}%\n",
        count, 100 * errors / count, 100 * near / count, worst, 100 * share_in_order(outcomes));
    EXPECT_LE(errors / count, set == "unseen" ? 0.17 : 0.13);
    EXPECT_GE(near / count, 0.9);
    EXPECT_GE(share_in_order(outcomes), 0.97);
}

}  // namespace
}  // namespace warplens::testing
