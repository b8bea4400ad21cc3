#include <nlohmann/json.hpp>

#include "base/files.h"
#include "core/finding.h"
#include "course/grading.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

std::string solution_to(std::string id) {
    std::ranges::replace(id, '-', '_');
    return read_file(test_data("solutions/" + id + ".cu"));
}

/// A solution with one slip in it.
struct Slip {
    std::string exercise;
    std::string right;
    std::string wrong;
    std::string kind;
};

std::string with_slip(const Slip& slip) {
    std::string source = solution_to(slip.exercise);
    return source.replace(source.find(slip.right), slip.right.size(), slip.wrong);
}

TEST(Exercises, EachSolutionPassesAndEachStarterFails) {
    EXPECT_GE(built_in_exercises().size(), 12);
    for (const LessonPtr& exercise : built_in_exercises()) {
        const Grade solved = grade(emulator_launcher(), exercise, solution_to(exercise->id));
        EXPECT_TRUE(solved.passed()) << exercise->id << ": " << solved.launch << " " << solved.reason;
        EXPECT_GE(solved.launches, 9);
        EXPECT_FALSE(grade(emulator_launcher(), exercise, exercise->variants[0].code.text).passed()) << exercise->id;
    }
}

TEST(Exercises, TypicalSlipsFail) {
    const std::vector<Slip> slips{
        {"first-index", "blockIdx.x * blockDim.x + ", "", "unwritten-output"},
        {"first-index", "blockDim.x", "4", "unwritten-output"},
        {"scale-add", "i < n", "i <= n", "out-of-bounds"},
        {"reverse", "n - 1 - i", "n - i", "out-of-bounds"},
        {"any-grid", "gridDim.x * blockDim.x", "blockDim.x", "traffic"},
        {"any-grid", "gridDim.x * blockDim.x", "n", "unwritten-output"},
        {"differences", "i > 0", "threadIdx.x > 0", "wrong-result"},
        {"differences", "i > 0", "true", "out-of-bounds"},
        {"negative", "x < W && y < H", "y < H", "out-of-bounds"},
        {"transpose", "x * H + y", "x * W + y", "out-of-bounds"},
        {"third-dimension", "z * H", "z * W", "out-of-bounds"},
        {"count-evens", "atomicAdd(&out[0], 1)", "out[0]++", "race"},
        {"histogram", "counts[b] = 0", "", "uninitialized-read"},
        {"histogram", "__syncthreads();  // All have counted.", "", "race"},
        {"histogram", "atomicAdd(&counts[in", "atomicAdd(&out[in", "traffic"},
        {"halo", "__syncthreads();", "", "race"},
        {"halo", "tile[t] + tile[t + 1]", "tile[t] + in[i]", "traffic"},
        {"halo-2d", "ty < down", "ty < blockDim.y", "uninitialized-read"},
        {"halo-2d", "blockDim.y + 2", "blockDim.x + 2", "out-of-bounds"},
        {"block-sum", "__syncthreads();", "", "race"},
        {"block-sum", "i < n ? in[i] : 0", "in[i]", "out-of-bounds"},
        {"block-sum", "atomicAdd(&out[0], tile[0])", "out[0] += tile[0]", "race"},
        {"matrix-product", "k < K", "k < H", "wrong-result"},
        {"tiled-product", "__syncthreads();  // All have used the tiles.", "", "race"},
        {"tiled-product", "As[v][j] *", "(y < H && k + j < K ? a[y * K + k + j] : 0) *", "traffic"},
        {"block-minimum", "2147483647", "9999", "wrong-result"},
        {"block-minimum", "int tile[]", "unsigned tile[]", "wrong-result"},
        {"tiled-product", "int As", "unsigned char As", "wrong-result"},
        {"dot-product", "atomicAdd(&out[0], tile[0])", "out[0] += tile[0]", "race"},
        {"exclusive-scan", "__syncthreads();  // All have read.", "", "race"},
        {"exclusive-scan", " - own", "", "wrong-result"},
        {"mirrored-filter", "2 * (n - 1)", "2 * n - 1", "wrong-result"},
        {"coalesced-transpose", "__syncthreads();", "", "race"},
        {"no-conflicts", "[32][33]", "[32][34]", "traffic"},
        {"private-bins", "atomicAdd(&bins[in", "atomicAdd(&out[in", "traffic"},
        {"row-softmax", "fmaxf(top, in[y * W + x])", "0", "wrong-result"},
        {"row-softmax", "top = -INFINITY", "top = 0", "wrong-result"}};
    for (const Slip& slip : slips) {
        const Grade result = grade(emulator_launcher(), lesson_named(slip.exercise), with_slip(slip));
        ASSERT_FALSE(result.passed()) << slip.exercise << ": " << slip.wrong;
        EXPECT_EQ(result.finding ? id_of(result.finding->kind) : "traffic", slip.kind)
            << slip.exercise << ": " << slip.wrong << ": " << result.reason;
    }
}

TEST(Exercises, AFailureIsTheSmallestLaunchAndNeedsNoWrongValue) {
    const Grade result =
        grade(emulator_launcher(), lesson_named("scale-add"), with_slip({"scale-add", "i < n", "true"}));
    EXPECT_EQ(result.launch, "scale_add<<<1, 7>>>(a, b, out, 5)");
    const LessonPtr lesson = lesson_named("scale-add");
    LaunchSpec failing = spec_of(*lesson, lesson->variants[0], result.failure.value());
    failing.code.text = with_slip({"scale-add", "i < n", "true"});
    EXPECT_EQ(kinds_of(emulator_launcher().run(failing)), Kinds{"out-of-bounds"});
}

TEST(Exercises, ASlowAnswerIsBlamedOnItsCostliestAccess) {
    for (const auto& [id, line, kind] :
         {std::tuple{"coalesced-transpose", 6, Traffic::global_store}, {"no-conflicts", 10, Traffic::shared_load}}) {
        const LessonPtr exercise = lesson_named(id);
        const Grade slow = grade(emulator_launcher(), exercise, exercise->variants[0].code.text);
        EXPECT_EQ(slow.kind, "traffic");
        EXPECT_EQ(slow.costliest.value().key, TrafficKey(line, kind));
        EXPECT_MENTIONS(slow.reason, fmt::format("on line {}, in `", line));
    }
}

TEST(Exercises, SpeedMayBeWonInOtherWays) {
    const std::string swizzled = R"(__global__ void transpose(const int* in, int* out, int W, int H) {
  __shared__ int tile[32][32];
  int u = threadIdx.x, left = blockIdx.x * blockDim.x, v = threadIdx.y, top = blockIdx.y * blockDim.y;
  if (left + u < W && top + v < H) tile[v][u ^ v] = in[(top + v) * W + left + u];
  __syncthreads();
  if (left + v < W && top + u < H) out[(left + v) * H + top + u] = tile[u][v ^ u];
})";
    EXPECT_TRUE(grade(emulator_launcher(), lesson_named("no-conflicts"), swizzled).passed());
    const std::string cleared =
        with_slip({"no-conflicts", "  if (left + u < W", "  tile[v][u] = 0;\n  if (left + u < W"});
    EXPECT_TRUE(grade(emulator_launcher(), lesson_named("no-conflicts"), cleared).passed());
    const Lesson& softmax = *lesson_named("softmax");
    const auto grade_of = [&](const char* id) {
        return grade(emulator_launcher(), lesson_named("row-softmax"),
                     softmax.variants[softmax.variant_named(id)].code);
    };
    EXPECT_TRUE(grade_of("online").passed()) << grade_of("online").reason;
    EXPECT_FALSE(grade_of("thread").passed());
}

TEST(CheckCommand, GradesAFileAndKeepsProgress) {
    const Scratch scratch;
    const auto run = [&](const Words& words) { return run_warplens(words, {"XDG_STATE_HOME=" + scratch / ""}); };
    const Finished starter =
        run({"check", "reverse", scratch.write("a.cu", run({"exercises", "reverse", "--hints", "1"}).out), "--json"});
    EXPECT_EQ(starter.status, 1);
    EXPECT_EQ(nlohmann::json::parse(starter.out)["failure"]["kind"], "unwritten-output");
    EXPECT_MENTIONS(run({"exercises"}).out, "reverse             [ ]");
    EXPECT_EQ(run({"check", "reverse", scratch.write("b.cu", solution_to("reverse"))}).status, 0);
    EXPECT_MENTIONS(run({"exercises"}).out, "reverse             [x]");
    EXPECT_MENTIONS(run({"check", "reverse", scratch.write("c.cu", "__global__ void k(int* out) {}")}).err,
                    "has no parameter 'in'");
    EXPECT_MENTIONS(run({"check", "vector-add", scratch / "b.cu"}).err, "there is no exercise 'vector-add'");

    const std::string damaged = "format = 1\npassed = [";
    scratch.write("warplens/progress.toml", damaged);
    const Finished again = run({"check", "reverse", scratch / "b.cu"});
    EXPECT_EQ(again.status, 0);
    EXPECT_MENTIONS(again.err, "progress.toml, line 2");
    EXPECT_EQ(read_file(scratch / "warplens/progress.toml"), damaged);
}

}  // namespace
}  // namespace warplens::testing
