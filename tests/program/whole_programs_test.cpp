// Runs each program of tests/whole_programs with `warplens exec`.

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "program/runtime/program_trace.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

using Json = nlohmann::json;

Words program_names() {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(test_data("whole_programs"))) {
        if (entry.path().extension() == ".json") names.insert(entry.path().stem().string());
    }
    return {names.begin(), names.end()};
}

void expect_cause(const Json& findings, const Json& answers) {
    ASSERT_FALSE(findings.empty());
    const Json& first = findings.front();
    EXPECT_EQ(first["kind"], answers["kind"]);

    std::vector<int> named = first["related_lines"];
    named.push_back(first["line"]);
    const std::vector<int> lines = answers["lines"];
    EXPECT_NE(std::ranges::find_first_of(named, lines), named.end());
    EXPECT_EQ(findings.size(), answers.value("findings", 1));
}

/// The program's name, and the back end.
using WholeProgram = ::testing::TestWithParam<std::tuple<std::string, std::string>>;

TEST_P(WholeProgram, PrintsWhatAGpuDoesAndNamesTheCause) {
    const auto& [name, backend] = GetParam();
    if (backend == "gpu" && !gpu_launcher().has_gpu()) GTEST_SKIP() << "no GPU";
    const std::string stem = test_data("whole_programs") / name;
    const Json answers = Json::parse(read_file(stem + ".json"));
    const Scratch scratch;
    const Finished done = run_warplens({"exec", stem + ".cu", "--backend", backend, "--report", scratch / "out.json"});
    SCOPED_TRACE(done.err);
    ASSERT_LT(done.status, 2);
    const Json report = Json::parse(read_file(scratch / "out.json"));
    // What a faulty program prints is not always defined.
    if (answers.contains("stdout") || !answers.contains("kind")) {
        EXPECT_EQ(Json(done.out), answers.at("stdout"));
    }
    Json advice = Json::array();
    for (const Json& item : report["advice"]) advice.push_back({item["kind"], item["line"]});
    if (answers.contains("advice")) {
        EXPECT_EQ(advice, answers["advice"]);
    }
    if (answers.contains("says")) {
        EXPECT_MENTIONS(done.err, answers["says"].get<std::string>());
    }
    if (answers.contains("kind")) {
        expect_cause(report["findings"], answers);
    } else {
        EXPECT_EQ(report["findings"], Json::array());
        EXPECT_EQ(report["unchecked"], nullptr);
        EXPECT_EQ(done.status, 0);
    }
}

INSTANTIATE_TEST_SUITE_P(Exec, WholeProgram,
                         ::testing::Combine(::testing::ValuesIn(program_names()), ::testing::Values("emulator", "gpu")),
                         [](const auto& test) {
                             std::string name = std::get<0>(test.param) + "_" + std::get<1>(test.param);
                             std::ranges::replace(name, '-', '_');
                             return name;
                         });

}  // namespace
}  // namespace warplens::testing
