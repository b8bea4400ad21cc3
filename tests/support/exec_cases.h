#pragma once

#include "support/exec.h"

namespace warplens::testing {

/// Several small programs in one, which is compiled once. Its argument chooses among them.
class ExecCases : public Exec {
protected:
    void write_cases(const std::string& before, const Words& cases) {
        std::string source =
            "#include <cassert>\n#include <cstdio>\n#include <cstdlib>\n#include <vector>\n" + before + "\n";
        std::string calls;
        for (size_t index = 0; index < cases.size(); ++index) {
            source += fmt::format("void case{}() {{ START\n{}; }}\n", index, cases[index]);
            calls += fmt::format("case{}, ", index);
        }
        scratch_.write("main.cu", source + "int main(int, char** argv) { void (*cases[])() = {" + calls +
                                      "}; cases[atoi(argv[1])](); cudaDeviceReset(); }");
    }

    /// The kinds of its errors, and with `counts_warnings_` of its warnings too, each after a "?".
    std::string errors_of(size_t index) {
        Process(command({"main.cu", "--", std::to_string(index)})).wait();
        std::string kinds;
        const Json findings = report()["findings"];
        for (const Json& finding : findings) {
            const bool is_error = finding["severity"] == "error";
            if (is_error || counts_warnings_) kinds += (is_error ? "" : "?") + finding["kind"].get<std::string>();
        }
        return kinds;
    }

    void expect(const std::string& before, const std::vector<std::pair<std::string, std::string>>& cases) {
        Words bodies;
        for (const auto& [body, kind] : cases) bodies.push_back(body);
        write_cases(before, bodies);
        for (size_t index = 0; index < cases.size(); ++index)
            EXPECT_EQ(errors_of(index), cases[index].second) << cases[index].first;
    }

    bool counts_warnings_ = false;
};

}  // namespace warplens::testing
