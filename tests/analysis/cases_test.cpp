#include <sstream>

#include "base/files.h"
#include "core/inputs/notation.h"
#include "formats/toml/toml_reader.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

/// The descriptions' paths in tests/cases.
std::vector<std::string> case_files() {
    std::set<std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(test_data("cases"))) {
        if (entry.path().extension() == ".toml") files.insert(entry.path().lexically_relative(test_data("cases")));
    }
    return {files.begin(), files.end()};
}

/// `folder` holds the description, and the kernel that it names.
LaunchSpec spec_of_case(const TomlReader& description, const std::filesystem::path& folder) {
    Arguments arguments;
    for (const std::string& name : description.table("arguments").keys())
        arguments[name] = description.table("arguments").text(name);
    const auto size = [&](const char* key) { return parse_dimensions(joined(description.texts(key), ",")); };
    LaunchSpec spec = kernel_spec(read_file(folder / description.text("file")), size("grid"), size("block"), arguments);
    spec.code.kernel = description.text("kernel");
    spec.launch.shared_bytes = static_cast<u32>(description.number("shared"));
    return spec;
}

void expect_values(const std::vector<double>& got, const std::string& listed_values, bool exact) {
    std::istringstream wanted(listed_values);
    size_t index = 0;
    for (double value = 0; wanted >> value; ++index)
        ASSERT_NEAR(got.at(index), value, exact ? 0 : 1e-6 + 1e-4 * std::abs(value)) << "element " << index;
    EXPECT_EQ(index, got.size());
}

void expect_traffic(const CheckReport& report, const TomlReader& expected) {
    for (const std::string& kind : expected.keys()) {
        TrafficCount total;
        for (const auto& [key, count] : report.traffic) total += name_of(key.second) == kind ? count : TrafficCount{};
        EXPECT_EQ((std::vector{std::to_string(total.requests), std::to_string(total.transactions)}),
                  expected.texts(kind))
            << kind;
    }
}

/// The description's path, and the back end.
using Case = ::testing::TestWithParam<std::tuple<std::string, std::string>>;

TEST_P(Case, GivesTheAnswersOfRealHardware) {
    const auto& [name_of_file, backend] = GetParam();
    if (backend == "gpu" && !gpu_launcher().has_gpu()) GTEST_SKIP() << "no GPU";
    const std::filesystem::path file = test_data("cases") / name_of_file;
    const toml::table table = parse_toml(file);
    const TomlReader description(table);
    const RunResult result = run_on(backend, spec_of_case(description, file.parent_path()));
    const std::vector<std::string> findings = description.texts("findings");
    EXPECT_EQ(kinds_of(result), Kinds(findings.begin(), findings.end()));
    if (description.has("stray_accesses")) {
        u64 strays = 0;
        for (const BadAccesses& bad : result.maps.bad_accesses) strays += bad.reads + bad.writes;
        EXPECT_EQ(strays, description.number("stray_accesses"));
    }
    expect_traffic(result.report, description.table("traffic"));
    for (const std::string& name : description.table("outputs").keys()) {
        const Scalar type = result.bound().buffer(result.bound().require_buffer(name)).shape.type;
        expect_values(values_of(result, name), description.table("outputs").text(name), !is_float(type));
    }
}

INSTANTIATE_TEST_SUITE_P(Cases, Case,
                         ::testing::Combine(::testing::ValuesIn(case_files()), ::testing::Values("emulator", "gpu")),
                         [](const auto& test) {
                             const std::string& file = std::get<0>(test.param);
                             std::string name = file.substr(0, file.rfind('.')) + "_" + std::get<1>(test.param);
                             std::ranges::replace_if(
                                 name, [](char letter) { return letter == '-' || letter == '/'; }, '_');
                             return name;
                         });

}  // namespace
}  // namespace warplens::testing
