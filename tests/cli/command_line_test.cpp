#include <nlohmann/json.hpp>

#include "base/files.h"
#include "formats/pictures/image_file.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

using Json = nlohmann::json;

template <class T>
std::vector<T> npy_values(const std::string& file, const std::string& header) {
    const std::string data = read_file(file);
    const size_t start = 10 + static_cast<u8>(data.at(8));
    EXPECT_TRUE(data.starts_with(std::string("\x93NUMPY\x01\x00", 8)));
    EXPECT_EQ(start % 64, 0);
    EXPECT_MENTIONS(data.substr(10, start - 10), header);
    std::vector<T> values((data.size() - start) / sizeof(T));
    std::memcpy(values.data(), data.data() + start, data.size() - start);
    return values;
}

TEST(CommandLine, ReportsInTheContractsJson) {
    const Finished done = run_warplens({"run", "vector-add", "--backend", "emulator", "--json"});
    const Json report = Json::parse(done.out);
    EXPECT_EQ(done.status, 0);
    EXPECT_EQ(report["format"], 1);
    EXPECT_EQ(report["backend"], "emulator");
    EXPECT_EQ(report["threads"], (Json{{"launched", 24}, {"idle", 3}}));
    EXPECT_EQ(report["findings"], Json::array());
    EXPECT_EQ(report["memory"]["global_load"]["requests"], 6);
    EXPECT_EQ(report["memory"]["global_load"]["sectors"], 6);
    EXPECT_EQ(report["memory"]["shared_store"]["wavefronts"], 0);
}

TEST(CommandLine, AnErrorFindingExitsWithOneAndAWarningWithZero) {
    const Finished done = run_warplens({"run", "vector-add", "--variant", "unguarded", "--json"});
    const Json finding = Json::parse(done.out)["findings"][2];
    EXPECT_EQ(done.status, 1);
    EXPECT_EQ((Json{finding["kind"], finding["severity"], finding["line"], finding["buffer"], finding["count"]}),
              (Json{"out-of-bounds", "error", 4, "c", 3}));
    const Scratch scratch;
    const Finished warned = run_warplens(
        {"run", scratch.write("k.cu", "__global__ void k() { if (threadIdx.x) return; __syncthreads(); }")});
    EXPECT_EQ(warned.status, 0);
    EXPECT_MENTIONS(warned.out, "k.cu:1: warning: barrier-divergence");
}

TEST(CommandLine, ARefusedLaunchIsAnErrorWhateverElseIsGuessed) {
    const Scratch scratch;
    const std::string plain = scratch.write("k.cu", "__global__ void k(int* p) { p[threadIdx.x] = 1; }");
    const std::string tiled =
        scratch.write("t.cu", "__global__ void k(int* p) { __shared__ int s[20000]; s[0] = 1; *p = s[0]; }");
    for (const Words& command : std::vector<Words>{{"run", "--json", plain, "--block", "2048"},
                                                   {"run", "--json", plain, "--block", "1,1,128"},
                                                   {"run", "--json", plain, "--grid", "1,70000"},
                                                   {"run", "--json", plain, "--shared", "100000"},
                                                   {"run", "--json", tiled}}) {
        const Finished done = run_warplens(command);
        const Json finding = Json::parse(done.out)["findings"].at(0);
        EXPECT_EQ((Json{done.status, finding["kind"], finding["severity"], finding["rests_on_guess"]}),
                  (Json{1, "invalid-launch", "error", false}))
            << command.back();
    }
}

TEST(CommandLine, RunsAFileWithEveryKindOfArgument) {
    const Scratch scratch;
    const std::string file =
        scratch.write("my kernels.cu",
                      "__constant__ float w[2]; __device__ int calls;\n__global__ void other() {}\n"
                      "template <class T> __global__ void scale(const T* in, float2* out, T by) { int i = threadIdx.y "
                      "* blockDim.x + threadIdx.x;\n"
                      "out[i] = make_float2(in[i] * by * w[1], SHIFT); atomicAdd(&calls, 1); }");
    const Finished done = run_warplens({"run",      file,
                                        "--kernel", "scale<double>",
                                        "--block",  "2x2",
                                        "--define", "SHIFT=9",
                                        "--arg",    "in=f64[4]=1,2,3,-4",
                                        "--arg",    "out=f32[2,5]=zeros",
                                        "--arg",    "by=0.5",
                                        "--arg",    "w=f32[2]=0,10",
                                        "--dump",   "out=" + scratch / "out.npy",
                                        "--dump",   "calls=" + scratch / "calls.npy",
                                        "--owners", "out=" + scratch / "owners.npy"});
    ASSERT_EQ(done.status, 0) << done.err;
    EXPECT_EQ(npy_values<float>(scratch / "out.npy", "'descr': '<f4', 'fortran_order': False, 'shape': (2, 5,)"),
              (std::vector<float>{5, 9, 10, 9, 15, 9, -20, 9, 0, 0}));
    EXPECT_EQ(npy_values<i64>(scratch / "owners.npy", "'<i8'"), (std::vector<i64>{0, 0, 1, 1, 2, 2, 3, 3, -1, -1}));
    EXPECT_EQ(npy_values<i32>(scratch / "calls.npy", "'<i4'"), std::vector<i32>{4});
}

TEST(CommandLine, AFilesNameMayStartWithAHyphen) {
    const Scratch scratch;
    scratch.write("far.h", "constexpr int far = 100;");
    const std::string file = scratch.write("-k.cu", "#include \"far.h\"\n__global__ void k(int* p) { p[far] = 1; }");
    const Finished done =
        run_warplens({"run", file, "--arg", "p=i32[4]", "--grid", "1", "--block", "1", "--backend", "emulator"});
    EXPECT_EQ(done.status, 1) << done.err;
    EXPECT_MENTIONS(done.out, "-k.cu:2");
}

TEST(CommandLine, ALessonsBuffersAndGridFollowItsNumbers) {
    const auto launch = [](Words arguments) {
        arguments.insert(arguments.begin(), {"run", "--json"});
        return Json::parse(run_warplens(arguments).out)["launch"];
    };
    EXPECT_EQ(launch({"vector-add", "--arg", "n=1000", "--block", "256"})["grid"], (Json{4, 1, 1}));
    EXPECT_EQ(launch({"vector-add", "--arg", "n=1000", "--grid", "2"})["grid"], (Json{2, 1, 1}));
    EXPECT_EQ(launch({"grid-stride", "--arg", "n=1000"})["grid"], (Json{2, 1, 1}));
    EXPECT_EQ(launch({"stencil", "--define", "RADIUS=5", "--block", "32"})["shared"], 168);
}

TEST(CommandLine, BrightensAGivenPicture) {
    const Scratch scratch;
    const std::array<u8, 8> pixels{10, 20, 250, 255, 0, 0, 0, 255};
    save_png(scratch / "in.png", {2, 1, Bytes(pixels)});
    ASSERT_EQ(run_warplens({"run", "brighten", "--variant", "colour", "--image", scratch / "in.png", "--dump",
                            "img=" + scratch / "img.npy"})
                  .status,
              0);
    EXPECT_EQ(npy_values<u8>(scratch / "img.npy", "(1, 2, 4,)"), (std::vector<u8>{40, 50, 255, 255, 30, 30, 30, 255}));
}

TEST(CommandLine, UnusableInputExitsWithTwoAndNamesTheCause) {
    const Scratch scratch;
    const std::string good = scratch.write("good.cu", "__global__ void k(float* p, int n) {}");
    for (const auto& [arguments, cause] : std::vector<std::pair<Words, std::string>>{
             {{"run", "vector-ad"}, "one of vector-add, "},
             {{"run", "stencil", "--variant", "x"}, "no variant 'x'"},
             {{"run", scratch / "absent.cu"}, "No such file"},
             {{"run", scratch.write("bad.cu", "\n__global__ void k() { nope; }")}, "bad.cu(2): error"},
             {{"run", good, "--kernel", "j"}, "there is no kernel 'j'"},
             {{"run", good, "--arg", "p=i32[4]", "--arg", "n=1"}, "it holds f32, but the buffer given is i32"},
             {{"run", good, "--arg", "p=3", "--arg", "n=1"}, "takes a buffer"},
             {{"run", good, "--arg", "p=f32[4]", "--arg", "n=1.5"}, "not a whole number"},
             {{"run", good, "--arg", "p=f32[4]=1,2", "--arg", "n=1"}, "2 values for 4 elements"},
             {{"run", good, "--arg", "p=f32[99999999999]"}, "over the limit"},
             {{"run", "vector-add", "--arg", "m=1"}, "no parameter 'm'"},
             {{"run", "vector-add", "--arg", "n=-1"}, "at least 0"},
             {{"run", "vector-add", "--arg", "n=99999999999"}, "does not fit"},
             {{"run", "vector-add", "--block", "eight"}, "--block eight"},
             {{"run", "vector-add", "--dump", "d=x.npy"}, "no buffer 'd'"},
             {{"run", "vector-add", "--dump", "c=" + scratch / "no/x.npy"}, "cannot write"},
             {{"run", "vector-add", "--image", good}, "neither PNG nor JPEG"},
             {{"run", "vector-add", "--backend", "gpu"}, "no usable GPU"},
             {{"run", "vector-add", "--nonsense"}, "--nonsense"},
             {{"shot", "vector-add", "-o", scratch / "x.png", "--select", "c:9999"}, "c has 21 elements"},
             {{"vector-add"}, "no display"}}) {
        const Finished done = run_warplens(
            arguments, {"CUDA_VISIBLE_DEVICES=", "DISPLAY=", "WAYLAND_DISPLAY=", "XDG_RUNTIME_DIR=" + scratch / ""});
        EXPECT_EQ(done.status, 2) << cause;
        EXPECT_EQ(done.out, "");
        EXPECT_MENTIONS(done.err, cause);
    }
}

TEST(CommandLine, TimeNeverPassesTheEmulatorOffAsAGpu) {
    const Json timing = Json::parse(run_warplens({"time", "stencil", "--backend", "emulator", "--json"}).out)["timing"];
    EXPECT_TRUE(timing["gpu"].is_null());
    EXPECT_EQ(timing["cpu"]["bytes"], 64 * 8);
    EXPECT_MENTIONS(run_warplens({"time", "stencil", "--backend", "emulator"}).out, "No GPU timed it");
}

TEST(CommandLine, ListsLessonsAndExaminesTheMachine) {
    const std::string listing = run_warplens({"lessons"}).out;
    Words ids;
    for (const std::string_view line : split(trimmed(listing), '\n')) ids.emplace_back(split(line, ' ')[0]);
    EXPECT_EQ(ids, (Words{"vector-add", "host-device", "async-errors", "grid-stride", "indexing-2d", "brighten",
                          "volume",     "hardware",    "coalescing",   "stencil",     "blur",        "atomics",
                          "transfers",  "ray-tracing", "matmul",       "reduction",   "scan",        "convolution",
                          "latency",    "roofline",    "softmax"}));
    const Finished doctor = run_warplens({"doctor"}, {"CUDA_VISIBLE_DEVICES=", "DISPLAY="});
    EXPECT_EQ(doctor.status, 0);
    EXPECT_MENTIONS(doctor.out, "Display mode  emulator");
    EXPECT_TRUE(run_warplens({"--version"}).out.starts_with("warplens "));
}

}  // namespace
}  // namespace warplens::testing
