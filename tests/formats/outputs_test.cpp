// What warplens may and may not write over.
#include "formats/outputs.h"

#include "base/files.h"
#include "formats/pictures/image_file.h"
#include "formats/scene_file.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

namespace fs = std::filesystem;

class Saving : public ::testing::Test {
protected:
    /// What warplens writes under that name.
    std::string made_by(Words command, const std::string& name) {
        command.back() += scratch_ / name;
        EXPECT_LT(run_warplens(command).status, 2) << name;
        return read_file(scratch_ / name);
    }

    static std::string changed(std::string text, const std::string& from, const std::string& to) {
        return text.replace(text.find(from), from.size(), to);
    }

    Scratch scratch_;
    std::string kernel_ = scratch_.write("class/k.cu", "__global__ void k(int* p) { *p = 1; }\nint main() {}\n");
};

TEST_F(Saving, NoOptionReplacesAFileOfAnotherKind) {
    const std::string scene = made_by({"export", "stencil", "--output="}, "scene.toml");
    const std::string program = made_by({"export", "stencil", "--output="}, "program.cu");
    const Words precious{read_file(test_data("../assets/lessons/10-stencil.toml")),
                         changed(scene, "format = 1", "format = 2"),
                         scene.substr(0, scene.size() / 2),
                         changed(program, "__syncthreads();", "__syncthreads();  // My note."),
                         read_file(kernel_),
                         R"({"my": "data"})",
                         R"({"format": 2, "launch_count": 1, "timings": [], "input_frame": 1})",
                         fmt::format("{},marks\n", grades_header),
                         "\xFF\xD8\xFF\xE0 a photo"};
    const std::vector<std::pair<Words, std::string>> writers{
        {{"export", "vector-add", "--output="}, ".toml"},
        {{"export", "vector-add", "--output="}, ".cu"},
        {{"export", "vector-add", "--output="}, ".png"},
        {{"export", "vector-add", "--output="}, ".gif"},
        {{"export", "vector-add", "--output="}, ".html"},
        {{"exec", kernel_, "--html="}, ".html"},
        {{"shot", "vector-add", "--output="}, ".png"},
        {{"vector-add", "--transcript="}, ".json"},
        {{"run", "vector-add", "--dump", "c="}, ".npy"},
        {{"time", "vector-add", "--owners", "c="}, ".npy"},
        {{"exec", kernel_, "--report="}, ".json"},
        {{"check", "reverse", scratch_ / "class", "--output="}, ".csv"},
        {{"record", "--output="}, ".json"},
        {{"calibrate", "--output="}, ".json"}};
    for (auto [command, ending] : writers) {
        command.back() += scratch_ / ("mine" + ending);
        for (const std::string& contents : precious) {
            const std::string file = scratch_.write("mine" + ending, contents);
            const Finished done = run_warplens(command, {"DISPLAY=", "WAYLAND_DISPLAY="});
            EXPECT_EQ(done.status, 2) << command[0] << ending;
            EXPECT_MENTIONS(done.err, "is left alone");
            ASSERT_EQ(read_file(file), contents);
        }
    }
}

TEST_F(Saving, EachKindReplacesItsOwnAndAnEmptyFile) {
    for (const auto& [command, name] :
         std::vector<std::pair<Words, std::string>>{{{"export", "vector-add", "--output="}, "a.toml"},
                                                    {{"export", "vector-add", "--output="}, "a.cu"},
                                                    {{"run", "vector-add", "--dump", "c="}, "a.npy"},
                                                    {{"exec", kernel_, "--report="}, "a.json"},
                                                    {{"check", "reverse", scratch_ / "class", "--output="}, "a.csv"}}) {
        scratch_.write(name, "");
        const std::string first = made_by(command, name);
        EXPECT_NE(first, "");
        EXPECT_EQ(made_by(command, name), first);
    }
    EXPECT_MENTIONS(made_by({"export", "stencil", "--output="}, "a.cu"), "__shared__");
    EXPECT_MENTIONS(made_by({"export", scratch_ / "a.toml", "--block", "5", "--output="}, "a.toml"),
                    "block = [ 5, 1, 1 ]");
    EXPECT_NO_THROW(require_replaceable(test_data("../assets/recordings.json"), Output::recordings));
    EXPECT_NO_THROW(require_replaceable(test_data("../assets/gpus/h100.json"), Output::gpu_model));
    EXPECT_NO_THROW(require_replaceable(test_data("data/scene_format_1.toml"), Output::scene));
}

TEST_F(Saving, NeverReplacesAnInputOrAnotherOutput) {
    const std::string photo = scratch_ / "photo.png";
    save_png(photo, {1, 1, Bytes(4)});
    fs::create_symlink(kernel_, scratch_ / "link.npy");
    for (const Words& command : std::vector<Words>{{"run", kernel_, "--owners", "p=" + scratch_ / "link.npy"},
                                                   {"export", kernel_, "-o", kernel_},
                                                   {"shot", "brighten", "--image", photo, "-o", photo}})
        EXPECT_MENTIONS(run_warplens(command).err, "would replace the source");
    const std::string both = "c=" + scratch_ / "c.npy";
    EXPECT_MENTIONS(run_warplens({"run", "vector-add", "--dump", both, "--owners", both}).err, "two options name it");
}

TEST_F(Saving, KeepsAFilesModeItsLinkAndItsNeighbours) {
    const std::string file = scratch_ / "scene.toml";
    const std::string old = made_by({"export", "blur", "--output="}, "scene.toml");
    const std::string neighbour = scratch_.write("scene.toml.partial", "mine");
    const fs::perms private_mode = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(file, fs::perms::owner_read);
    EXPECT_MENTIONS(refusal_of([&] { save_scene(file, scene_of(open_target("stencil"))); }), "it is read-only");
    EXPECT_EQ(read_file(file), old);

    fs::permissions(file, private_mode);
    fs::create_symlink("scene.toml", scratch_ / "link.toml");
    Words on_a_full_disk{"sh", "-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh"};
    std::ranges::copy(warplens_command({"export", "stencil", "-o", scratch_ / "link.toml"}),
                      std::back_inserter(on_a_full_disk));
    EXPECT_MENTIONS(Process(on_a_full_disk).wait().err, "Free some space");
    EXPECT_EQ(read_file(file), old);

    save_scene(scratch_ / "link.toml", scene_of(open_target("stencil")));
    EXPECT_NE(read_file(file), old);
    EXPECT_EQ(fs::status(file).permissions(), private_mode);
    EXPECT_EQ(read_file(neighbour), "mine");
}

TEST_F(Saving, ToStandardOutputAddsToIt) {
    const std::string source = scratch_.write("hello.cu", "#include <cstdio>\nint main() { puts(\"hello\"); }");
    EXPECT_TRUE(run_warplens({"exec", source, "--report", "/dev/stdout"}).out.starts_with("hello\n{"));
}

}  // namespace
}  // namespace warplens::testing
