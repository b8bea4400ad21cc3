#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "engine/engine.h"
#include "scene/setup.h"

namespace warplens::testing {

using Arguments = std::map<std::string, std::string>;
using Kinds = std::set<std::string>;

std::filesystem::path test_data(const std::string& relative);

/// One engine for each back end, shared by the tests of a process.
Engine& emulator_engine();
Engine& gpu_engine();

/// A suite that runs once on the emulator and once on the GPU, where it is skipped if there is none.
class OnEachBackend : public ::testing::TestWithParam<std::string> {
protected:
    void SetUp() override;
    static Engine& engine() { return on_gpu() ? gpu_engine() : emulator_engine(); }
    static bool on_gpu() { return GetParam() == "gpu"; }
    /// Also checks that the chosen back end is the one that ran.
    static Outcome run(const Scene& scene);
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type's name.
#define ON_EACH_BACKEND(Suite)                                                \
    using Suite = OnEachBackend;                                              \
    INSTANTIATE_TEST_SUITE_P(On, Suite, ::testing::Values("emulator", "gpu"), \
                             [](const auto& backend) { return backend.param; })

// NOLINTEND(bugprone-macro-parentheses)

Scene kernel_scene(const std::string& source, Dim3 grid, Dim3 block, const Arguments& arguments);

/// With a grid, the lesson's fitting is off.
Scene lesson_scene(const std::string& lesson, const std::string& variant, const Numbers& numbers = {},
                   std::optional<Dim3> block = {}, std::optional<Dim3> grid = {});

std::vector<double> values_of(const Outcome& outcome, const std::string& buffer);
std::vector<double> inputs_of(const Outcome& outcome, const std::string& buffer);
std::vector<i64> owners_of(const Outcome& outcome, const std::string& buffer);
const BufferTotals& totals_of(const Outcome& outcome, const std::string& buffer);
/// Values, owners, counts and threads, as far as a GPU's guards and the emulator promise the same.
void expect_same_planes(const Picture& seen, const Picture& wanted);
Kinds kinds_of(const Outcome& outcome);
u64 count_of(const Outcome& outcome, FindingKind kind);

/// The message of the InputError that `action` throws; empty when it throws none.
std::string refusal_of(const std::function<void()>& action);

#define EXPECT_MENTIONS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)

}  // namespace warplens::testing
