#include <sstream>

#include "scene/specs.h"
#include "scene/toml_reader.h"
#include "support/launches.h"
#include "system/files.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(Cases);

Scene scene_of_case(const TomlReader& description) {
    Arguments arguments;
    for (const std::string& name : description.table("arguments").keys())
        arguments[name] = description.table("arguments").text(name);
    const auto size = [&](const char* key) { return parse_dimensions(joined(description.texts(key), ",")); };
    Scene scene =
        kernel_scene(read_file(test_data("cases/" + description.text("file"))), size("grid"), size("block"), arguments);
    scene.code.kernel = description.text("kernel");
    scene.launch.shared_bytes = static_cast<u32>(description.number("shared"));
    return scene;
}

void expect_values(const std::vector<double>& got, const std::string& listed_values, bool exact) {
    std::istringstream wanted(listed_values);
    size_t index = 0;
    for (double value = 0; wanted >> value; ++index)
        ASSERT_NEAR(got.at(index), value, exact ? 0 : 1e-6 + 1e-4 * std::abs(value)) << "element " << index;
    EXPECT_EQ(index, got.size());
}

void expect_traffic(const Verdict& verdict, const TomlReader& expected) {
    for (const std::string& kind : expected.keys()) {
        TrafficCount total;
        for (const auto& [key, count] : verdict.traffic) total += name_of(key.second) == kind ? count : TrafficCount{};
        EXPECT_EQ((std::vector{std::to_string(total.requests), std::to_string(total.transactions)}),
                  expected.texts(kind))
            << kind;
    }
}

TEST_P(Cases, GiveTheAnswersOfRealHardware) {
    size_t cases = 0;
    for (const auto& entry : std::filesystem::directory_iterator(test_data("cases"))) {
        if (entry.path().extension() != ".toml") continue;
        SCOPED_TRACE(entry.path().stem().string());
        const toml::table table = parse_toml(entry.path());
        const TomlReader description(table);
        const Outcome outcome = run(scene_of_case(description));
        const std::vector<std::string> findings = description.texts("findings");
        EXPECT_EQ(kinds_of(outcome), Kinds(findings.begin(), findings.end()));
        if (description.has("stray_accesses")) {
            u64 strays = 0;
            for (const BadAccesses& bad : outcome.picture.bad_accesses) strays += bad.reads + bad.writes;
            EXPECT_EQ(strays, description.number("stray_accesses"));
        }
        expect_traffic(outcome.verdict.value(), description.table("traffic"));
        for (const std::string& name : description.table("outputs").keys()) {
            const Scalar type = outcome.job().buffer(outcome.job().require_buffer(name)).shape.type;
            expect_values(values_of(outcome, name), description.table("outputs").text(name), !is_float(type));
        }
        ++cases;
    }
    EXPECT_GE(cases, 61);
}

}  // namespace
}  // namespace warplens::testing
