// Handing an exercise out, and grading a folder of answers.
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/text.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

namespace fs = std::filesystem;

class Homework : public ::testing::Test {
protected:
    Homework() { fs::create_directories(scratch_ / "class/lee"); }

    Finished run(const Words& words) { return run_warplens(words, {"XDG_STATE_HOME=" + scratch_ / "state"}); }
    static std::string solution(const std::string& name) { return read_file(test_data("solutions/" + name + ".cu")); }
    static std::string changed(std::string text, const std::string& from, const std::string& to) {
        return text.replace(text.find(from), from.size(), to);
    }

    Scratch scratch_;
};

TEST_F(Homework, ABadAnswerCostsOnlyItsOwnRow) {
    const std::string right = solution("reverse");
    scratch_.write("class/a.cu", "__global__ void reverse(const int* in, int* out, int n) { oops }");
    scratch_.write("class/b.cu", "__global__ void reverse(const int* in, int* out, int n) { while (n > 0) {} }");
    scratch_.write("class/c.docx", std::string("PK\3\4\0\0\0\1", 8));
    scratch_.write("class/d.cu", changed(right, "n - 1 - i", "n - i"));
    scratch_.write("class/lee/own.h", "#define LAST (n - 1)\n");
    scratch_.write("class/lee/answer.cu", "#include \"own.h\"\n" + changed(right, "n - 1", "LAST"));
    scratch_.write("class/.DS_Store", "x");
    const Finished graded = run({"check", "reverse", scratch_ / "class"});
    EXPECT_EQ(graded.status, 1);
    EXPECT_TRUE(graded.out.starts_with("name,result,launches,kind,line,launch,message\n\"a.cu\",unusable,"))
        << graded.out;
    EXPECT_MENTIONS(graded.out, "compile-error,1,\"\",\"a.cu does not compile: a.cu(1): error");
    EXPECT_MENTIONS(graded.out, "\n\"b.cu\",failed,");
    EXPECT_MENTIONS(graded.out, "\n\"c.docx\",unusable,");
    EXPECT_MENTIONS(graded.out, ",out-of-bounds,");
    EXPECT_MENTIONS(graded.out, "\n\"lee/answer.cu\",passed,");
    EXPECT_EQ(graded.out.find("DS_Store"), std::string::npos);
    EXPECT_MENTIONS(run({"exercises"}).out, "reverse             [ ]") << "a class's passes are not the lecturer's";
}

TEST_F(Homework, EachStudentGetsOneRowWhateverTheirFolderHolds) {
    const std::string right = solution("reverse");
    for (const char* folder :
         {"class/kim-repo/src", "class/kim-repo/.git", "class/Park_12_assignsubmission_file", "class/cho"})
        fs::create_directories(scratch_ / folder);
    scratch_.write("class/kim-repo/README.md", "Do not write " + changed(right, "n - 1 - i", "n - i"));
    scratch_.write("class/kim-repo/Makefile", "all:\n");
    scratch_.write("class/kim-repo/.git/config", "");
    scratch_.write("class/kim-repo/src/main.cu", "int main() {}");
    scratch_.write("class/kim-repo/src/other.cu", solution("first_index"));
    scratch_.write("class/kim-repo/src/mine.cu", right);
    scratch_.write("class/Park_12_assignsubmission_file/try.cu", changed(right, "n - 1 - i", "n - i"));
    scratch_.write("class/cho/report.pdf", "%PDF-1.4");

    const Finished graded = run({"check", "reverse", scratch_ / "class", "--by-student"});
    EXPECT_EQ(graded.status, 1);
    EXPECT_EQ(std::ranges::count(graded.out, '\n'), 5) << graded.out;
    EXPECT_MENTIONS(graded.out, "\n\"kim-repo\",passed,");
    EXPECT_MENTIONS(graded.out, "\n\"Park_12_assignsubmission_file\",failed,");
    EXPECT_MENTIONS(graded.out, "\n\"lee\",missing,");
    EXPECT_MENTIONS(graded.out, "holds no answer, only report.pdf");

    const std::string by_file = run({"check", "reverse", scratch_ / "class"}).out;
    for (const char* name : {"README", "Makefile", "report.pdf"}) EXPECT_EQ(by_file.find(name), std::string::npos);
    EXPECT_MENTIONS(run({"check", "reverse", scratch_ / "class/cho", "--by-student"}).err, "holds no folders");
}

TEST_F(Homework, NoStudentIsLostOrGradedOnTheWrongFile) {
    const std::string right = solution("reverse");
    const Code& starter = lesson_named("reverse")->variants[0].code;
    for (const char* folder : {"class/kim", "class/cho"}) fs::create_directories(scratch_ / folder);
    scratch_.write("class/kim/" + starter.file_name, starter.text);
    scratch_.write("class/kim/mine.cu", changed(right, "void reverse", "void backwards"));
    scratch_.write("class/cho/" + starter.file_name, changed(right, "n - 1 - i", "n - i"));
    scratch_.write("class/cho/example.cu", right);
    const std::string wrapped = run({"check", "reverse", scratch_ / "", "--by-student"}).out;
    EXPECT_MENTIONS(wrapped, "\"class/kim\",passed,");
    EXPECT_MENTIONS(wrapped, "\"class/cho\",failed,");

    scratch_.write("class/yun.cu", right);
    scratch_.write("class/han.zip", "PK");
    const std::string loose = run({"check", "reverse", scratch_ / "class", "--by-student"}).out;
    EXPECT_MENTIONS(loose, "\"yun.cu\",passed,");
    EXPECT_MENTIONS(loose, "only han.zip. Unpack any archive first.");
    EXPECT_MENTIONS(run({"check", "reverse", scratch_ / "class"}).err, "No answer was found in lee.");
}

TEST_F(Homework, NoAnswerPassesOrIsShownThroughAClassmatesFile) {
    const std::string right = solution("reverse");
    scratch_.write("class/kim.cu", right);
    scratch_.write("class/includes.cu", "#include \"kim.cu\"\n");
    scratch_.write("class/prints.cu", "#define threadIdx @\n#include \"kim.cu\"\n");
    scratch_.write("class/park.cuh", right);
    scratch_.write("class/park.cu", "#include \"park.cuh\"\n");
    scratch_.write("class/borrows.cu", "#include \"park.cuh\"\n");
    scratch_.write("class/kernel.h", right);
    for (const char* name : {"class/one.cu", "class/two.cu"}) scratch_.write(name, "#include \"kernel.h\"\n");
    scratch_.write("class/sizes.h", "#define LAST (n - 1)\n");
    for (const char* name : {"class/three.cu", "class/four.cu"})
        scratch_.write(name, "#include \"sizes.h\"\n" + changed(right, "n - 1", "LAST"));
    scratch_.write("class/section/cho.cuh", right);
    for (const char* name : {"class/section/cho.cu", "class/section/yun.cu"})
        scratch_.write(name, "#include \"cho.cuh\"\n");
    scratch_.write("class/han_kernels.h", right);
    for (const char* name : {"class/han.cu", "class/ha.cu"}) scratch_.write(name, "#include \"han_kernels.h\"\n");
    scratch_.write("class/lee/climbs.cu", "#include \"../kim.cu\"\n");
    const Code& reference = lesson_named("reverse")->variants[0].reference.value();
    fs::create_symlink(scratch_.write("reference.cu", reference.text), scratch_ / "class/link.cu");
    fs::create_symlink("../kim.cu", scratch_ / "class/lee/link.cu");
    fs::create_directory_symlink("lee", scratch_ / "class/folder");

    const std::string table = run({"check", "reverse", scratch_ / "class"}).out;
    for (const char* name : {"kim.cu", "section/cho.cu", "han.cu", "park.cu", "three.cu", "four.cu"})
        EXPECT_MENTIONS(table, fmt::format("\n\"{}\",passed,", name));
    for (const char* name : {"includes.cu", "section/yun.cu", "ha.cu", "prints.cu", "borrows.cu", "one.cu", "two.cu",
                             "lee/climbs.cu", "link.cu", "lee/link.cu", "folder"})
        EXPECT_MENTIONS(table, fmt::format("\n\"{}\",unusable,", name));
    EXPECT_MENTIONS(table, "../kim.cu on line 1 of climbs.cu is skipped unread");
    EXPECT_EQ(table.find("blockIdx"), std::string::npos) << table;
    EXPECT_MENTIONS(run({"check", "reverse", scratch_ / "class/includes.cu"}).err, "may be another answer");
    EXPECT_MENTIONS(run({"check", "reverse", scratch_ / "class/link.cu"}).err, "is a link");
}

TEST_F(Homework, ACompileErrorNamesTheLearnersFileAndFitsACell) {
    const std::string line = "  out[0] = " + std::string(3000, 'x') + ";\n";
    const std::string answer =
        scratch_.write("class/김.cu", changed(solution("reverse"), "{", "{\n" + joined(Words(90, line), "")));
    const Finished done = run({"check", "reverse", answer, "--json"});
    const auto report = nlohmann::json::parse(done.out);
    EXPECT_EQ(done.status, 2);
    EXPECT_EQ(report["passed"], false);
    EXPECT_EQ(report["failure"]["kind"], "compile-error");
    const int first_line = report["failure"]["line"];
    EXPECT_MENTIONS(report["failure"]["message"].get<std::string>(), fmt::format("\n김.cu({}): error", first_line));
    EXPECT_EQ(done.err.find("reverse.cu"), std::string::npos);

    const std::string table = run({"check", "reverse", scratch_ / "class"}).out;
    EXPECT_EQ(std::ranges::count(table, '\n'), 2);
    EXPECT_LT(table.size(), 1200);
}

TEST_F(Homework, SaysThatAnAnswersMainWasNotRun) {
    const std::string plain = scratch_.write("plain.cu", solution("reverse") + "// Not the main thing.\n");
    const std::string whole = scratch_.write("class/whole.cu", solution("reverse") + "int main() { return 1; }\n");
    for (const Words& command : {Words{"check", "reverse", whole},
                                 {"check", "reverse", whole, "--json"},
                                 {"check", "reverse", scratch_ / "class"}})
        EXPECT_MENTIONS(run(command).out, "Its main was not run");
    EXPECT_MENTIONS(run({"check", "reverse", plain, "--json"}).out, "\"unchecked\": null");
}

TEST_F(Homework, ASlowAnswerIsStoppedAtTheTimeLimit) {
    scratch_.write("class/slow.cu",
                   changed(solution("reverse"), "{", "{ for (volatile int k = 0; k < 100000; k += 1) {}"));
    const Finished graded = run({"check", "reverse", scratch_ / "class", "--time-limit", "1"});
    EXPECT_MENTIONS(graded.out, "\"slow.cu\",stopped,");
}

TEST_F(Homework, NamesStayTextInASpreadsheet) {
    for (const char* name : {"=1+1.cu", "@SUM(A1).cu", "-2.cu", " +3.cu", "00731", "Kim, \"J\".cu", "김민수.cu"})
        scratch_.write(std::string("class/") + name, solution("reverse"));
    const std::string table = scratch_ / "class/grades.csv";
    for (int time = 0; time < 2; ++time) {
        const Finished graded = run({"check", "reverse", scratch_ / "class", "-o", table});
        EXPECT_EQ(graded.status, 0);
        EXPECT_MENTIONS(graded.out, "7 of 7 answers passed");
    }
    const std::string text = read_file(table);
    EXPECT_TRUE(text.starts_with("\xEF\xBB\xBFname,"));
    for (const char* field :
         {"'=1+1.cu", "'@SUM(A1).cu", "'-2.cu", "' +3.cu", "'00731", R"(Kim, ""J"".cu)", "김민수.cu"})
        EXPECT_MENTIONS(text, fmt::format("\n\"{}\",passed,", field));
    EXPECT_MENTIONS(run({"check", "reverse", scratch_ / "class", "-o", scratch_ / "grades.xlsx"}).err,
                    "must end in .csv");
    EXPECT_MENTIONS(run({"check", "reverse", scratch_ / "class/lee"}).err, "holds no answers");
}

TEST_F(Homework, AHandOutGradesAlikeWithoutTheReference) {
    for (const auto& [id, name, right, wrong] :
         {std::array<std::string, 4>{"matrix-product", "matrix_product", "sum +=", "sum ="},
          {"block-minimum", "block_minimum", "2147483647", "0"}}) {
        const std::string folder = scratch_ / id;
        ASSERT_EQ(run({"exercises", id, "--hand-out", folder}).err, "");
        EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 2);
        EXPECT_EQ(read_file(fs::path(folder) / (id + "-homework.toml")).find("reference"), std::string::npos);
        EXPECT_EQ(read_file(fs::path(folder) / (name + ".cu")), lesson_named(id)->variants[0].code.text);

        for (const std::string& answer : {solution(name), changed(solution(name), right, wrong)}) {
            const std::string file = scratch_.write("answer.cu", answer);
            const Finished theirs = run({"check", id + "-homework", file, "--lessons", folder});
            EXPECT_EQ(theirs.status, answer == solution(name) ? 0 : 1) << theirs.out << theirs.err;
            EXPECT_EQ(theirs.out, run({"check", id, file}).out);
        }
    }
}

TEST_F(Homework, AHandOutReplacesNoFile) {
    const std::string answer = scratch_.write("class/reverse.cu", solution("reverse"));
    EXPECT_MENTIONS(run({"exercises", "reverse", "--hand-out", scratch_ / "class"}).err, "another file has that name");
    EXPECT_EQ(read_file(answer), solution("reverse"));
    EXPECT_FALSE(fs::exists(scratch_ / "class/reverse-homework.toml"));
}

TEST_F(Homework, ALecturersLessonKeepsAnIdThatWarplensTookLater) {
    scratch_.write("class/k.cu", "__global__ void mine() {}");
    const auto run_as = [&](const std::string& id) {
        scratch_.write(
            "class/k.toml",
            "id = '" + id + "'\ntitle = 'T'\nabout = 'A'\n[[variant]]\nid = 'v'\nlabel = 'V'\nfile = 'k.cu'\n");
        return run({"run", id, "--lessons", scratch_ / "class", "--backend", "emulator"});
    };
    EXPECT_MENTIONS(run_as("matmul").out, "mine<<<1, 1>>>");
    EXPECT_MENTIONS(run_as("blur").err, "which is taken");
}

}  // namespace
}  // namespace warplens::testing
