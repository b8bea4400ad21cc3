// Files as people really have them, and what warplens may and may not write over.
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "formats/scene_file.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

using Json = nlohmann::json;
namespace fs = std::filesystem;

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

TEST(Saving, KeepsAFilesModeAndLeavesAReadOnlyFileAlone) {
    const Scratch scratch;
    const std::string file = scratch.write("scene.toml", "old");
    const fs::perms private_mode = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(file, fs::perms::owner_read);
    EXPECT_MENTIONS(refusal_of([&] { save_scene(file, scene_of(open_target("stencil"))); }), "it is read-only");
    EXPECT_EQ(read_file(file), "old");
    fs::permissions(file, private_mode);
    save_scene(file, scene_of(open_target("stencil")));
    EXPECT_NE(read_file(file), "old");
    EXPECT_EQ(fs::status(file).permissions(), private_mode);
}

TEST(Saving, NeverReplacesTheSource) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cu", program);
    fs::create_symlink(file, scratch / "link.npy");
    for (const Words& command : std::vector<Words>{{"run", file, "--dump", "p=" + file},
                                                   {"run", file, "--owners", "p=" + scratch / "link.npy"},
                                                   {"export", file, "-o", file},
                                                   {"exec", file, "--report", file}}) {
        const Finished done = run_warplens(command);
        EXPECT_EQ(done.status, 2) << command[2];
        EXPECT_MENTIONS(done.err, "the source");
        ASSERT_EQ(read_file(file), program);
    }
}

TEST(Saving, AnExportReplacesOnlyAnExport) {
    const Scratch scratch;
    const std::string homework = scratch.write("homework.cu", program);
    EXPECT_MENTIONS(run_warplens({"export", "vector-add", "-o", homework}).err, "holds code that is no export");
    EXPECT_EQ(read_file(homework), program);
    for (const char* lesson : {"vector-add", "stencil"})
        EXPECT_EQ(run_warplens({"export", lesson, "-o", scratch / "out.cu"}).status, 0);
    EXPECT_MENTIONS(read_file(scratch / "out.cu"), "__shared__");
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
