// `warplens exec` must run the code that is on disk, however a header came to change.
#include "platform/paths.h"
#include "support/exec.h"

namespace warplens::testing {
namespace {

class StaleBuilds : public Exec {
protected:
    std::string value_after(const std::string& includes, const Words& arguments = {}) const {
        const Finished done = exec(includes + "\nint main() { printf(\"%d\", VALUE); }", arguments);
        return done.status == 0 ? done.out : done.err;
    }

    std::string define(const std::string& header, int value) const {
        return scratch_.write(header, fmt::format("#define VALUE {}\n", value));
    }

    /// Puts a script in nvcc's place. It logs each compile of the program, and runs `afterwards` after the first.
    void wrap_nvcc(const std::string& afterwards) {
        const std::filesystem::path nvcc = platform::find_nvcc().value();
        const std::filesystem::path beside = nvcc.parent_path() / "g++";
        scratch_.write("tools/g++",
                       fmt::format("#!/bin/sh\nexec '{}' \"$@\"\n", exists(beside) ? beside.string() : "g++"));
        scratch_.write("tools/nvcc", fmt::format(R"(#!/bin/sh
'{}' "$@"; status=$?
case "$*" in *-cubin*) ;; *source0*) cd '{}'; [ -e compiles ] || {{ {}; }}; printf x >>compiles; esac
exit $status
)",
                                                 nvcc.string(), scratch_ / "", afterwards));
        set_up_ = "chmod +x tools/*; export WARPLENS_NVCC=$PWD/tools/nvcc XDG_CACHE_HOME=$PWD/cache";
    }
};

TEST_F(StaleBuilds, AHeaderThatIsSavedDuringTheCompileIsCompiledAgain) {
    define("value.h", 1);
    wrap_nvcc("echo '#define VALUE 2' >value.h");
    EXPECT_EQ(value_after("#include \"value.h\""), "2");
    EXPECT_EQ(value_after("#include \"value.h\""), "2");
    EXPECT_EQ(read_file(scratch_ / "compiles"), "xx") << "the second run needs no compile";

    scratch_.write("notes.txt", "A file that nothing includes.");
    define("value.h", 2);
    EXPECT_EQ(value_after("#include \"value.h\""), "2");
    EXPECT_EQ(read_file(scratch_ / "compiles"), "xx");

    set_up_ += "; touch -d yesterday tools/g++";
    value_after("#include \"value.h\"");
    EXPECT_EQ(read_file(scratch_ / "compiles"), "xxx") << "another compiler";
}

TEST_F(StaleBuilds, AHeaderThatWasHalfSavedIsNoCompileError) {
    scratch_.write("value.h", "#defi");
    wrap_nvcc("echo '#define VALUE 2' >value.h");
    EXPECT_EQ(value_after("#include \"value.h\""), "2");
}

TEST_F(StaleBuilds, FollowAHeaderByEveryRoute) {
    const std::string absolute = fmt::format("#include \"{}\"", scratch_ / "far/value.h");
    for (const auto& [includes, variable] :
         std::vector<std::pair<std::string, std::string>>{{absolute, "A=1"},
                                                          {"#include <value.h>", "CPATH=far"},
                                                          {"#include <value.h>", "CPLUS_INCLUDE_PATH=far"},
                                                          {"#include <value.h>", "NVCC_APPEND_FLAGS=\"-I far\""},
                                                          {"#define TEXT(x) #x\n#include TEXT(far/value.h)", "A=1"}}) {
        set_up_ = "export " + variable;
        const auto saved = std::filesystem::last_write_time(define("far/value.h", 1));
        EXPECT_EQ(value_after(includes), "1") << includes << variable;
        std::filesystem::last_write_time(define("far/value.h", 2), saved);
        EXPECT_EQ(value_after(includes), "2") << includes << variable;
    }
}

TEST_F(StaleBuilds, SeeAHeaderThatNewlyHidesAnother) {
    scratch_.write("second/inner/outer.h", "#include \"value.h\"\n");
    make_folder(scratch_ / "first");
    int value = 0;
    for (const char* folder : {"second", "first", ".", "second/inner"}) {
        define(fmt::format("{}/value.h", folder), ++value);
        EXPECT_EQ(value_after("#include <inner/outer.h>", {"-I", "first", "-I", "second"}), std::to_string(value));
    }
}

TEST_F(StaleBuilds, SeeAHeaderThatHidesOneOfTheSystemsOrIsAskedFor) {
    const std::string includes =
        "#if __has_include(\"value.h\")\n#include \"value.h\"\n#endif\n#include <cerrno>\n"
        "#ifndef VALUE\n#define VALUE 0\n#endif";
    make_folder(scratch_ / "lib");
    EXPECT_EQ(value_after(includes, {"-I", "lib"}), "0");
    scratch_.write("lib/errno.h", "#include_next <errno.h>\n#ifndef VALUE\n#define VALUE 1\n#endif\n");
    EXPECT_EQ(value_after(includes, {"-I", "lib"}), "1");
    scratch_.write("value.h", "#undef VALUE\n#define VALUE 2\n");
    EXPECT_EQ(value_after(includes, {"-I", "lib"}), "2");
}

TEST_F(StaleBuilds, SeeOneLibraryHideAnother) {
    set_up_ = "export NVCC_APPEND_FLAGS='-isystem first -isystem=second'";
    make_folder(scratch_ / "first");
    for (const auto& [header, value] : {std::pair{"second/value.h", 1}, {"first/value.h", 2}}) {
        define(header, value);
        EXPECT_EQ(value_after("#include <value.h>"), std::to_string(value));
    }
}

TEST_F(StaleBuilds, FollowALinkAndTheEnvironment) {
    define("one/value.h", 1);
    define("two/value.h", 2);
    for (const auto& [folder, value] : {std::pair{"one", "1"}, {"two", "2"}}) {
        set_up_ = fmt::format("ln -sfn {} linked", folder);
        EXPECT_EQ(value_after("#include \"linked/value.h\""), value);
        set_up_ = fmt::format("export CPATH={}", folder);
        EXPECT_EQ(value_after("#include <value.h>"), value);
        set_up_ = fmt::format("export NVCC_PREPEND_FLAGS=-DVALUE={}", value);
        EXPECT_EQ(value_after(""), value);
        set_up_ = fmt::format("echo -DVALUE={} >flags; export NVCC_APPEND_FLAGS=--options-file=$PWD/flags", value);
        EXPECT_EQ(value_after(""), value);
    }
}

}  // namespace
}  // namespace warplens::testing
