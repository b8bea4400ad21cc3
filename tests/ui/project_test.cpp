// A program of several files, in the window and in a scene.
#include "base/files.h"
#include "formats/scene_file.h"
#include "session/program/project_document.h"
#include "support/driver.h"
#include "support/launches.h"
#include "ui/shell/shell.h"

namespace warplens::testing {
namespace {

/// Its kernel goes one element too far. Returns its folder.
std::string write_project(const Scratch& scratch) {
    for (const char* folder : {"lab/src", "lab/include", "common"}) make_folder(scratch / folder);
    scratch.write("common/size.h", "const int N = 100;\n");
    scratch.write("lab/include/fill.h", "#include \"../../common/size.h\"\nvoid fill_all(int* v);\n");
    scratch.write("lab/src/fill.cu", R"(#include "Fill.h"
__global__ void fill(int* v) { if (threadIdx.x <= N) v[threadIdx.x] = N + 7; }
void fill_all(int* v) { fill<<<1, 128>>>(v); })");
    scratch.write("lab/src/main.cpp", R"(#include <cstdio>
#include <cuda_runtime.h>
#include "../include/fill.h"
int main() { int *v, first; cudaMalloc((void**)&v, N * sizeof(int)); fill_all(v);
  cudaMemcpy(&first, v, sizeof first, cudaMemcpyDeviceToHost); printf("first %d", first); cudaFree(v); })");
    return scratch / "lab";
}

TEST(ProjectWindow, ShowsAFindingInItsOwnFileAndFollowsEditsToAnyFile) {
    const Scratch scratch;
    Driver window(emulated({write_project(scratch)}), "1280x720");
    EXPECT_TRUE(window.shows("launch", "<<<1, 128>>>"));
    window.click("file lab/src/main.cpp");
    EXPECT_TRUE(window.shows("picture", "This file has no kernel"));
    window.click("run program");
    ASSERT_TRUE(window.shows("output", "first 107"));
    EXPECT_TRUE(window.shows("source", "fill.cu"));
    EXPECT_EQ(window.blemishes(), "");

    scratch.write("common/size.h", "const int N = 128;\n");
    EXPECT_TRUE(window.shows("program", "The code has changed since."));
    window.click("run program");
    EXPECT_TRUE(window.shows("program", "No problems found."));
    window.click("file lab/src/main.cpp");
    window.click("open launch");
    EXPECT_TRUE(window.shows("source", "fill.cu"));
    EXPECT_TRUE(window.reads("v[0]", "135"));
    window.click("file common/size.h");
    window.click("file lab/src/fill.cu");
    EXPECT_TRUE(window.shows("remarks", "This is launch 1 of the program's run"));
}

TEST(ProjectWindow, RunsAndSavesTheEditsOfEveryFile) {
    const Scratch scratch;
    Driver window(emulated({write_project(scratch)}));
    window.click("file common/size.h");
    window.click("edit");
    window.press("ctrl+a");
    window.paste("const int N = 200;");
    window.click("edit");
    window.click("file lab/src/fill.cu");
    window.kill_and_restart();
    window.click("run program");
    EXPECT_TRUE(window.shows("output", "first 207"));
    EXPECT_EQ(read_file(scratch / "common/size.h"), "const int N = 100;\n");

    window.save_as("ctrl+s", scratch / "kept.toml", "Saved");
    for (const char* folder : {"lab", "common"}) std::filesystem::remove_all(scratch / folder);
    EXPECT_EQ(run_warplens({"exec", scratch / "kept.toml", "--backend", "emulator"}).out, "first 207");
    Driver reopened(emulated({scratch / "kept.toml"}));
    reopened.click("file lab/src/main.cpp");
    EXPECT_TRUE(reopened.shows("source", "main.cpp"));
}

TEST(ProjectWindow, KeepsItsDraftOfAFileThatItHasLeftFromASecondWindow) {
    const Scratch scratch;
    const Words one_home{"XDG_STATE_HOME=" + scratch / "state"};
    const std::string project = write_project(scratch);
    {
        Driver first(emulated({project}), "1280x720", one_home);
        Driver second(emulated({project}), "1280x720", one_home);
        for (const auto& [window, size] : {std::pair(&first, 200), std::pair(&second, 300)}) {
            window->click("file common/size.h");
            window->click("edit");
            window->press("ctrl+a");
            window->paste(fmt::format("const int N = {};", size));
            window->click("edit");
            window->click("file lab/src/fill.cu");
        }
    }
    std::set<std::string> drafts;
    for (const auto& draft : std::filesystem::directory_iterator(scratch / "state/warplens/drafts"))
        drafts.insert(read_file(draft));
    EXPECT_EQ(drafts, (std::set<std::string>{"const int N = 200;", "const int N = 300;"}));
}

TEST(DroppedFiles, AreOneProjectWithTheFoldersOfTheirHeaders) {
    const Scratch scratch;
    const std::string lab = write_project(scratch);
    ui::Workspace workspace{.document = open_variant(built_in_lessons().front(), 0)};
    ui::open_files(workspace, {lab + "/src/main.cpp", lab + "/include/fill.h", lab + "/src/fill.cu"});
    EXPECT_EQ(file_names(workspace.document),
              (Words{"lab/src/main.cpp", "lab/src/fill.cu", "common/size.h", "lab/include/fill.h"}));
    EXPECT_EQ(workspace.document.project()->include_folders, Words{"lab/include"});
}

TEST(ProjectScene, KeepsNamedFilesAndRefusesAPathThatLeavesIt) {
    const Scratch scratch;
    const std::string lab = write_project(scratch);
    const std::string scene = scratch / "kept.toml";
    ASSERT_EQ(run_warplens({"export", lab + "/src/main.cpp", lab + "/src/fill.cu", "-I", lab + "/include", "-o", scene})
                  .status,
              0);
    const Scene loaded = load_scene(scene);
    EXPECT_EQ(loaded.project->files.size(), 4);
    EXPECT_EQ(loaded.name_in_project, "lab/src/fill.cu");

    std::string text = read_file(scene);
    const std::string name = "name = 'common/size.h'";
    text.replace(text.find(name), name.size(), "name = '../size.h'");
    EXPECT_MENTIONS(refusal_of([&] { load_scene(scratch.write("bad.toml", text)); }),
                    "must be a path inside the project");
}

}  // namespace
}  // namespace warplens::testing
