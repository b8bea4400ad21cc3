#pragma once

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {

using Json = nlohmann::json;

/// Runs `warplens exec` in a scratch folder, with a temporary folder of its own.
class Exec : public ::testing::Test {
protected:
    Exec() {
        make_folder(scratch_ / "tmp");
        std::filesystem::permissions(scratch_ / "tmp", std::filesystem::perms::owner_all);
        scratch_.write("input", "");
    }

    [[nodiscard]] Words command(const Words& arguments) const {
        Words words{"sh", "-c", fmt::format("cd \"$0\" && export TMPDIR=$PWD/tmp\n{}\nexec \"$@\" <input", set_up_),
                    scratch_ / ""};
        for (const Words& more :
             {warplens_command({"exec", "--backend", "emulator", "--report", "out.json"}), arguments})
            words.insert(words.end(), more.begin(), more.end());
        return words;
    }

    /// As main.cu, after a line that includes <cstdio>.
    Finished exec(const std::string& source, Words arguments = {}) const {
        scratch_.write("main.cu", "#include <cstdio>\n" + source);
        arguments.insert(arguments.begin(), "main.cu");
        return Process(command(arguments)).wait();
    }

    [[nodiscard]] Json report() const { return Json::parse(read_file(scratch_ / "out.json")); }

    /// A process that is dead, but that nobody has waited for, has no executable.
    static bool is_alive(int process_id) {
        std::error_code ignored;
        return !std::filesystem::read_symlink(fmt::format("/proc/{}/exe", process_id), ignored).empty();
    }

    void expect_nothing_left(const std::string& process_id) const {
        EXPECT_TRUE(std::filesystem::is_empty(scratch_ / "tmp"));
        EXPECT_FALSE(is_alive(std::stoi(process_id)));
    }

    Scratch scratch_;
    std::string set_up_;  ///< Commands for the shell, which run first.
};

}  // namespace warplens::testing
