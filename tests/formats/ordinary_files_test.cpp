// Files as people really have them.
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "compiler/source/source_set.h"
#include "formats/scene_file.h"
#include "formats/toml/toml_reader.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

using Json = nlohmann::json;

constexpr const char* program = R"(#include <stdio.h>

__global__ void k(int* p) {
    p[threadIdx.x] = 1;
}
int main() { int* d; cudaMalloc(&d, 12); k<<<1, 4>>>(d); }
)";

std::string notebook_of(const Words& cells) {
    Json all = Json::array({{{"cell_type", "markdown"}, {"source", "A `__global__` function is a kernel."}}});
    for (const std::string& cell : cells) all.push_back({{"cell_type", "code"}, {"source", Json::array({cell})}});
    return Json{{"cells", all}, {"nbformat", 4}}.dump(1);
}

TEST(Notebooks, RunLikeTheProgramInTheirCell) {
    const Scratch scratch;
    for (const std::string magic : {"%%writefile k.cu\n", "%%cuda\n"}) {
        const std::string file = scratch.write("k.ipynb", notebook_of({"!nvidia-smi", magic + program, "!nvcc k.cu"}));
        EXPECT_MENTIONS(run_warplens({"run", file}).out, "k.cu:5: error: out-of-bounds");
    }
    EXPECT_MENTIONS(run_warplens({"exec", scratch / "k.ipynb"}).err, "k.cu:5: error: out-of-bounds");
}

TEST(Notebooks, WithNoOneProgramSayWhy) {
    const Scratch scratch;
    const auto refusal = [&](const std::string& text) {
        return refusal_of([&] { open_target(scratch.write("k.ipynb", text)); });
    };
    EXPECT_MENTIONS(refusal(notebook_of({"print(1)"})), "no cell of this notebook holds a CUDA program");
    EXPECT_MENTIONS(refusal(notebook_of({"code = '''__global__ void k() {}'''"})), "in a Python string");
    EXPECT_EQ(
        refusal(notebook_of({"%%writefile k.cu\n#include <stdio.h>", std::string("%%writefile -a k.cu\n") + program})),
        "");
    EXPECT_MENTIONS(refusal(notebook_of({program, program})), "the cells 2 and 3 each hold a CUDA program");
    EXPECT_MENTIONS(refusal(notebook_of({program}).substr(0, 90)), "the notebook is damaged");
}

TEST(SourceFiles, MayHaveANumberBeforeEachLine) {
    const Scratch scratch;
    for (const char* form : {"{} {}\n", "{:>4}\t{}\n", "{:02}. {}\n", "{}: {}\n", "{}\n{}\n"}) {
        std::string numbered;
        int number = 0;
        for (const std::string_view line : split(trimmed(program), '\n'))
            numbered += fmt::format(fmt::runtime(form), ++number, line);
        EXPECT_MENTIONS(run_warplens({"run", scratch.write("k.cu", numbered)}).out, "error: out-of-bounds");
    }
}

TEST(SourceFiles, ThatHoldATableKeepValuesWhichCountUp) {
    for (const std::string table :
         {"1.5,\n2.5,\n3.5\n", "1u,\n2u,\n3u,\n", "float t[] = {\n1.0f,\n2.0f,\n3.0f,\n4.0f,\n5.0f,\n6.0f,\n7.0f};\n"})
        EXPECT_EQ(trimmed(tidy_source(table)), trimmed(table));
}

TEST(SourceFiles, KeepTheTextOfARawString) {
    const std::string raw = "auto text = R\"x(a  \n%%b \u00A0)\"\n```\n)x\";";
    EXPECT_EQ(trimmed(tidy_source(raw + "\u00A0\n```")), raw);
}

TEST(TomlFiles, ThatAreNestedTooDeepAreRefused) {
    const Scratch scratch;
    const auto repeated = [](const std::string& part, int times) { return joined(Words(times, part), ""); };
    for (const std::string& text :
         {repeated("a.", 200'000) + "a = 1", "[" + repeated("'a'.", 200'000) + "a]",
          "a = '''x'''''\n[[" + repeated("\"=\" . ", 200'000) + "a]]", "a = " + repeated("[", 200'000),
          "a = " + repeated("{" + repeated("a.", 15) + "a = ", 200'000)}) {
        const Finished done = run_warplens({"run", scratch.write("deep.toml", text)});
        EXPECT_EQ(done.status, 2);
        EXPECT_MENTIONS(done.err, "nested");
    }
    const std::string dots = repeated("a.", 100);
    const std::string shallow =
        fmt::format("# {0}\na = \"\\\"{0}\"\nb = '''{0}\n'{0}'''\nc = [{1}]\n", dots, repeated("1.5, ", 100));
    EXPECT_EQ(parse_toml(scratch.write("shallow.toml", shallow)).size(), 3);
}

TEST(LessonFolders, TakeAnEndingInCapitalsAndPassOverAMacsHiddenFiles) {
    const Scratch scratch;
    scratch.write("k.cu", "__global__ void mine() {}");
    scratch.write("MINE.TOML",
                  "id = 'mine'\ntitle = 'T'\nabout = 'A'\n[[variant]]\nid = 'v'\nlabel = 'V'\nfile = 'k.cu'\n");
    scratch.write("._MINE.TOML", std::string("\0\5\26\7", 4));
    EXPECT_MENTIONS(run_warplens({"run", "mine", "--lessons", scratch / ""}).out, "mine<<<1, 1>>>");
}

TEST(Reports, ShowEscapeCodesAsText) {
    const Scratch scratch;
    save_scene(scratch / "scene.toml",
               scene_of(open_code({.file_name = "\x1B[2J.cu",
                                   .text = R"(__global__ void k() { printf("\033[31m\r"); assert(false); })"})));
    const std::string text = run_warplens({"run", scratch / "scene.toml"}).out;
    EXPECT_EQ(text.find_first_of("\x1B\r"), std::string::npos);
    EXPECT_MENTIONS(text, "\\u001b[2J.cu");
    EXPECT_MENTIONS(text, "\\u001b[31m");
    EXPECT_EQ(printable("\x9B 한"), "\\u009b 한");
    const Json report = Json::parse(run_warplens({"run", scratch / "scene.toml", "--json"}).out);
    EXPECT_EQ(report["output"][0]["text"], "\x1B[31m\r");
}

}  // namespace
}  // namespace warplens::testing
