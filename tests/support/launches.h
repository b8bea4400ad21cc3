#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "backends/launcher.h"
#include "formats/lessons/lesson_library.h"
#include "session/document_files.h"
#include "session/pipeline.h"

namespace warplens {

/// So that a failed expectation shows the words.
inline std::ostream& operator<<(std::ostream& out, const Message& message) {
    return out << message.str();
}

}  // namespace warplens

namespace warplens::testing {

using Arguments = std::map<std::string, std::string>;
using Kinds = std::set<std::string>;

std::filesystem::path test_data(const std::string& relative);

/// One pipeline for each back end, shared by the tests of a process.
Pipeline& emulator_pipeline();
Pipeline& gpu_pipeline();

inline Launcher& emulator_launcher() {
    return emulator_pipeline().launcher();
}

inline Launcher& gpu_launcher() {
    return gpu_pipeline().launcher();
}

inline RunResult run_unchecked(Launcher& launcher, const LaunchSpec& spec, const std::stop_token& stop = {}) {
    return launcher.run(spec, {.goal = Goal::maps, .stop = stop});
}

/// On "emulator" or "gpu". It also checks that this is the back end that ran.
RunResult run_on(const std::string& backend, const LaunchSpec& spec);

/// A suite that runs once on the emulator and once on the GPU, where it is skipped if there is none.
class OnEachBackend : public ::testing::TestWithParam<std::string> {
protected:
    void SetUp() override;
    static Pipeline& pipeline() { return on_gpu() ? gpu_pipeline() : emulator_pipeline(); }
    static Launcher& launcher() { return pipeline().launcher(); }
    static bool on_gpu() { return GetParam() == "gpu"; }
    static RunResult run(const LaunchSpec& spec) { return run_on(GetParam(), spec); }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type's name.
#define ON_EACH_BACKEND(Suite)                                                \
    using Suite = OnEachBackend;                                              \
    INSTANTIATE_TEST_SUITE_P(On, Suite, ::testing::Values("emulator", "gpu"), \
                             [](const auto& backend) { return backend.param; })

// NOLINTEND(bugprone-macro-parentheses)

LaunchSpec kernel_spec(const std::string& source, Dim3 grid, Dim3 block, const Arguments& arguments);

/// A kernel whose body starts on line 2, with t as threadIdx.x and `out` as 64 zeros.
LaunchSpec body_spec(const std::string& body, u32 blocks = 1, u32 threads = 64, const std::string& before = "");

/// With a grid, the lesson's fitting is off.
LaunchSpec lesson_spec(const std::string& lesson, const std::string& variant, const Numbers& numbers = {},
                       std::optional<Dim3> block = {}, std::optional<Dim3> grid = {});

std::vector<double> values_of(const RunResult& result, const std::string& buffer);
std::vector<double> inputs_of(const RunResult& result, const std::string& buffer);
std::vector<i64> owners_of(const RunResult& result, const std::string& buffer);
const BufferTotals& totals_of(const RunResult& result, const std::string& buffer);
/// Values, owners, counts and threads, as far as a GPU's guards and the emulator promise the same.
void expect_same_maps(const AccessMaps& seen, const AccessMaps& wanted);
Kinds kinds_of(const RunResult& result);
u64 count_of(const RunResult& result, FindingKind kind);

/// The message of the InputError that `action` throws; empty when it throws none.
std::string refusal_of(const std::function<void()>& action);

#define EXPECT_MENTIONS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)

}  // namespace warplens::testing
