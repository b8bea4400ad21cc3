// The fix that a finding offers must fit the cause that the run shows.
#include "core/finding.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(Advice);

/// An image 40 wide and 24 high, under blocks of 8x8.
LaunchSpec image_spec(const std::string& statement, Dim3 grid, const std::string& buffer = "i32[960]") {
    return kernel_spec(
        "__global__ void k(int* out, int W, int H) {\nint x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * "
        "blockDim.y + threadIdx.y;\n" +
            statement + "\n}",
        grid, {8, 8}, {{"out", buffer}, {"W", "40"}, {"H", "24"}});
}

LaunchSpec array_spec(const std::string& index, const std::string& statement, u32 blocks) {
    return kernel_spec("__global__ void k(int* out, int n) {\nint i = " + index + ";\n" + statement + "\n}", {blocks},
                       {32}, {{"out", "i32[100]"}, {"n", "100"}});
}

constexpr const char* usual_index = "blockIdx.x * blockDim.x + threadIdx.x";

std::string fix_for(const RunResult& result, FindingKind kind) {
    const Finding* finding = find_kind(result.report.findings, kind);
    return finding == nullptr ? "no such finding" : finding->fix.str();
}

TEST_P(Advice, OnHolesNamesTheirCause) {
    const std::string guarded = "if (x < W && y < H) ";
    for (const auto& [spec, advice] : std::vector<std::pair<LaunchSpec, std::string>>{
             {array_spec(usual_index, "if (i < n) out[i] = 1;", 3), "Round the grid up"},
             {array_spec("blockIdx.x * gridDim.x + threadIdx.x", "if (i < n) out[i] = 1;", 4), "It needs blockDim"},
             {array_spec("threadIdx.x", "if (i < n) out[i] = 1;", 4), "Every block writes the same elements"},
             {array_spec(usual_index, "if (i < n) out[i] == 1;", 4), "Line 3 compares with =="},
             {image_spec(guarded + "out[y * W + x] = 1;", {3, 5}), "x and y are the wrong way round"},
             {image_spec(guarded + "out[y * W + x] = 1;", {3, 5}, "i32[24,40]"), "x and y are the wrong way round"},
             {image_spec(guarded + "out[y * W + x] = 1;", {4, 3}), "covers 32 by 24 of 40 by 24"},
             {image_spec(guarded + "out[y * H + x] = 1;", {5, 3}), "It needs 40, the length of a row"}}) {
        EXPECT_MENTIONS(fix_for(run(spec), FindingKind::unwritten_output), advice);
    }
}

TEST_P(Advice, IsLeftOutWhenTheRunShowsNoCause) {
    for (const char* statement : {"if (i < n && i % 3 != 0) out[i] = 1;", "if (i > 0 && i < n) out[i] = 1;",
                                  "if (2 * i < n) out[2 * i] = 1;", ""})
        EXPECT_EQ(fix_for(run(array_spec(usual_index, statement, 4)), FindingKind::unwritten_output), "") << statement;
    for (const char* buffer : {"i32[960]", "i32[24,40]"}) {
        const LaunchSpec swapped_guard = image_spec("if (x < H && y < W) out[y * W + x] = 1;", {5, 5}, buffer);
        EXPECT_EQ(fix_for(run(swapped_guard), FindingKind::unwritten_output), "") << buffer;
    }
}

TEST_P(Advice, OnAnOverrunTellsAMissingGuardFromAWrongIndex) {
    EXPECT_MENTIONS(fix_for(run(array_spec(usual_index, "out[i] = 1;", 4)), FindingKind::out_of_bounds), "if (i < n)");
    EXPECT_MENTIONS(fix_for(run(array_spec(usual_index, "if (i <= n) out[i] = 1;", 4)), FindingKind::out_of_bounds),
                    "Compare the index");
    EXPECT_MENTIONS(fix_for(run(array_spec(usual_index, "if (i < n) out[i + 1] = 1;", 4)), FindingKind::out_of_bounds),
                    "Compare the index");
}

}  // namespace
}  // namespace warplens::testing
