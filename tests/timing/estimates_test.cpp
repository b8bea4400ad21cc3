// Estimates where a time is missing: in `time`, in sweeps and in programs.
#include "core/inputs/notation.h"
#include "session/speed/launch_advice.h"
#include "support/exec.h"
#include "support/launches.h"
#include "timing/explain.h"

namespace warplens::testing {
namespace {

Json time_json(Words words) {
    words.insert(words.begin(), "time");
    words.insert(words.end(), {"--backend", "emulator", "--json"});
    return Json::parse(run_warplens(words).out);
}

TEST(Estimates, StandBesideARecordingOnlyOfTheirOwnGpu) {
    const Json usual = time_json({"vector-add"})["timing"];
    EXPECT_EQ(usual["estimate"]["gpu"], "h200");
    EXPECT_EQ(usual["estimate"]["registers"], usual["recorded"]["registers"]);
    const Json other = time_json({"vector-add", "--gpu", "t4"})["timing"];
    EXPECT_EQ(other["estimate"]["gpu"], "t4");
    EXPECT_EQ(other["estimate"]["limit"], "launch");
    EXPECT_TRUE(other["recorded"].is_null());
    EXPECT_EQ(run_warplens({"time", "vector-add", "--gpu", "nothing"}).status, 2);
}

TEST(Estimates, AdviseALaunchAndLeaveTheExitStatusAlone) {
    const Words words{"time", "grid-stride", "--grid",    "4",         "--block",
                      "256",  "--arg",       "n=1000000", "--backend", "emulator"};
    const Finished text = run_warplens(words);
    EXPECT_EQ(text.status, 0);
    EXPECT_MENTIONS(text.out, "Estimated for an NVIDIA H200");
    EXPECT_MENTIONS(text.out, "More warps would hide the wait");
    const Json json = time_json({words.begin() + 1, words.end() - 2});
    EXPECT_EQ(json["advice"][0]["kind"], "grid-size");
    EXPECT_GE(json["timing"]["estimate"]["kernel_ms"].get<double>(),
              1.3 * json["advice"][0]["kernel_ms"].get<double>());
}

TEST(Estimates, AreGivenForEveryLessonsKernelThatCanBeLaunched) {
    for (const LessonPtr& lesson : built_in_lessons()) {
        const Document document = open_variant(lesson, 0);
        const TimedLaunch timed = emulator_pipeline().estimate(document, {.spec = spec_of(document)}, {});
        EXPECT_TRUE(timed.timing.estimate) << lesson->id << ": " << timed.timing.no_estimate;
    }
}

TEST(Estimates, ExplainEachTileInItsOwnFiguresAndSeeIdleLanes) {
    const Document tiled = open_variant(lesson_named("matmul"), 0);
    Sweep sweep = plan_sweep(tiled, {.spec = spec_of(tiled)}, SweepKind::shape, CacheState::warm).sweep;
    run_sweep(emulator_pipeline().profiler(), sweep);
    EXPECT_FALSE(sweep.is_estimated);
    std::set<std::string> reasons;
    for (const SweepPoint& point : sweep.points) reasons.insert(explain(point));
    EXPECT_EQ(reasons.size(), 4);
    EXPECT_MENTIONS(
        time_json({"reduction", "--variant", "interleaved", "--block", "256", "--large"})["timing"]["estimate"]["why"]
            .get<std::string>(),
        "lanes are idle");
}

TEST(Estimates, NeverSuggestALaunchThatIsWrong) {
    // With 256 threads a block it would be quicker, and run past its tile.
    Document document = open_code({.file_name = "own.cu", .text = R"(__global__ void k(const float* in, float* out) {
        __shared__ float tile[SIZE];
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        tile[threadIdx.x] = in[i]; __syncthreads(); out[i] = tile[threadIdx.x ^ 1]; }
    int main() { float *a, *b; cudaMalloc(&a, 1 << 20); cudaMalloc(&b, 1 << 20); k<<<32768, 8>>>(a, b); })"});
    set_argument(document, "in", parse_argument("f32[262144]=random"));
    for (const auto& [size, suggested] : {std::pair{"8", 0}, {"256", 1}}) {
        set_define(document, "SIZE", size);
        const ResolvedLaunch resolved = resolve_launch(document, emulator_launcher(), Strictness::strict);
        const TimedLaunch timed = emulator_pipeline().estimate(document, resolved, {});
        EXPECT_EQ(
            suggestions_for(emulator_pipeline().profiler(), document, resolved, {}, *timed.timing.estimate).size(),
            suggested)
            << size;
    }
}

TEST_F(Exec, EstimatesEachLaunchForTheChosenGpu) {
    scratch_.write("work.h",
                   "template <class T> __global__ void spin(T* x, int rounds) {\nT v = *x;\nfor (int k = 0; k < "
                   "rounds; k++) v = v * scale + 1;\n*x = v; }\n");
    const Finished finished = exec(R"(__constant__ float scale = 0.5f;
#include "work.h"
int main() {
    cudaDeviceProp device; cudaGetDeviceProperties(&device, 0); printf("%d SMs\n", device.multiProcessorCount);
    float *x, y; cudaMalloc(&x, 4); cudaMemset(x, 0, 4);
    spin<<<1, 1>>>(x, 10000); spin<<<1, 1>>>(x, 100000);
    cudaMemcpy(&y, x, 4, cudaMemcpyDeviceToHost); cudaFree(x); return y != 2; })",
                                   {"--gpu", "t4"});
    EXPECT_EQ(finished.status, 0) << finished.err;
    EXPECT_EQ(finished.out, "40 SMs\n");
    const Json launches = report()["launches"];
    ASSERT_FALSE(launches[0]["estimate"].is_null());
    EXPECT_EQ(launches[0]["estimate"]["gpu"], "t4");
    EXPECT_EQ(launches[0]["estimate"]["lines"].back()["line"], 3);
    EXPECT_NEAR(launches[1]["estimate"]["kernel_ms"].get<double>() / launches[0]["estimate"]["kernel_ms"].get<double>(),
                9.5, 1);
}

TEST_F(Exec, EstimatesALaunchWhateverCameBeforeIt) {
    exec(
        R"(__global__ void w(float* x, int n) { float v = *x; for (int k = 0; k < n; k++) v = v * v; *x = v; if (n == 7) printf("."); }
int main() { float *x, y; cudaMalloc(&x, 4); cudaMemset(x, 0, 4); w<<<1, 1>>>(x, 100000);
    for (int n = 0; n < 40; n++) w<<<1, 1>>>(x, n);
    w<<<1, 1>>>(x, 200000); cudaMemcpy(&y, x, 4, cudaMemcpyDeviceToHost); cudaFree(x); })");
    const Json launches = report()["launches"];
    EXPECT_TRUE(launches[8]["estimate"].is_null());
    EXPECT_NEAR(
        launches.back()["estimate"]["kernel_ms"].get<double>() / launches[0]["estimate"]["kernel_ms"].get<double>(), 2,
        0.15);
}

TEST(Calibrating, NeedsAGpuAndThenGivesAFileThatEstimatesIt) {
    const Scratch scratch;
    const Finished finished = run_warplens({"calibrate", "-o", scratch / "own.json"});
    if (!gpu_launcher().has_gpu()) {
        EXPECT_EQ(finished.status, 2);
        EXPECT_MENTIONS(finished.err, "calibrating needs a GPU");
        return;
    }
    ASSERT_EQ(finished.status, 0) << finished.err;
    EXPECT_EQ(time_json({"vector-add", "--gpu", scratch / "own.json"})["timing"]["estimate"]["gpu_name"],
              gpu_launcher().device().name);
}

}  // namespace
}  // namespace warplens::testing
