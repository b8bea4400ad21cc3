// The values of the lessons on products, reductions, scans and filters, against plain C++.
#include <numeric>

#include "core/inputs/notation.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(Algorithms);

using Values = std::vector<double>;

TEST_P(Algorithms, ProductsAreRightForAnySize) {
    for (const auto& [n, side] : {std::pair{1, 4U}, {3, 1U}, {10, 4U}, {12, 5U}, {33, 32U}, {129, 16U}, {132, 16U}}) {
        for (const std::string variant : {"naive", "tiled", "tuned"}) {
            LaunchSpec spec = lesson_spec("matmul", variant, {{"n", n}, {"TILE", side}},
                                          variant == "tuned" ? Dim3{16, 16} : Dim3{side, side});
            spec.reference.reset();
            const RunResult result = run(spec);
            const Values a = inputs_of(result, "a");
            const Values b = inputs_of(result, "b");
            Values c(a.size());
            for (int i = 0; i < n * n; ++i) {
                for (int k = 0; k < n; ++k) c[i] += a[i / n * n + k] * b[k * n + i % n];
            }
            EXPECT_EQ(values_of(result, "c"), c) << variant << " " << n;
            EXPECT_EQ(kinds_of(result), Kinds{}) << variant << " " << n;
        }
    }
}

TEST_P(Algorithms, ReductionsAndScansAreRightForAnyBlock) {
    for (const auto& [n, block] : {std::pair{1, 1U}, {44, 16U}, {100, 7U}, {333, 100U}, {2049, 1024U}}) {
        Values sums((n + block - 1) / block);
        Values totals;
        for (int i = 0; i < n; ++i) totals.push_back(sums[i / block] += 1 + i % 7);
        for (const char* variant : {"interleaved", "strided", "sequential", "shuffle"}) {
            const RunResult result = run(lesson_spec("reduction", variant, {{"n", n}}, Dim3{block}));
            EXPECT_EQ(values_of(result, "out"), sums) << variant << " " << n;
            EXPECT_EQ(kinds_of(result), Kinds{}) << variant << " " << n;
        }
        for (const char* variant : {"kogge-stone", "brent-kung"}) {
            const RunResult result = run(lesson_spec("scan", variant, {{"n", n}}, Dim3{block}));
            EXPECT_EQ(values_of(result, "out"), totals) << variant << " " << n;
            EXPECT_EQ(kinds_of(result), Kinds{}) << variant << " " << n;
        }
        const RunResult tuned = run(lesson_spec("reduction", "tuned", {{"n", n}}, Dim3{block}, Dim3{3}));
        const Values parts = values_of(tuned, "out");
        EXPECT_EQ(std::reduce(parts.begin(), parts.end()), std::reduce(sums.begin(), sums.end())) << n;
        EXPECT_EQ(kinds_of(tuned), Kinds{}) << n;
    }
}

TEST_P(Algorithms, SeveralLaunchesReachTheWholeAnswer) {
    const auto printed = [](const char* id, const char* variant, i64 n, u32 block) {
        const LessonPtr lesson = lesson_named(id);
        Document document = open_variant(lesson, lesson->variant_named(variant));
        document.numbers["n"] = n;
        set_block(document, {block});
        const ProgramTrace trace = pipeline().run(document).program.value();
        EXPECT_TRUE(trace.problems.empty()) << trace.problems.front().message;
        std::string output;
        for (const HostStep& step : trace.steps) output += step.output;
        return output;
    };
    EXPECT_MENTIONS(printed("reduction", "two-launches", 1000, 8), "500500");
    EXPECT_MENTIONS(printed("reduction", "two-launches", 5, 1), "15");
    for (const u32 block : {1, 2, 3, 64})
        EXPECT_MENTIONS(printed("scan", "three-launches", 8, block), "1 3 6 10 15 21 28 36");
}

/// `weights` is a square. Beyond the border the nearest pixel repeats, or else there are zeros.
Values filtered(const Values& in, int width, const std::vector<int>& weights, int radius, bool repeats) {
    const int height = static_cast<int>(in.size()) / width;
    const int side = 2 * radius + 1;
    const int total = std::reduce(weights.begin(), weights.end());
    Values out;
    for (int pixel = 0; pixel < width * height; ++pixel) {
        int sum = 0;
        for (int tap = 0; tap < side * side; ++tap) {
            const int x = pixel % width + tap % side - radius;
            const int y = pixel / width + tap / side - radius;
            if (repeats || (x >= 0 && x < width && y >= 0 && y < height))
                sum += weights[tap] *
                       static_cast<int>(in[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)]);
        }
        out.push_back(std::clamp(total > 0 ? sum / total : std::abs(sum), 0, 255));
    }
    return out;
}

TEST_P(Algorithms, EachFilterIsRightAtEachRadius) {
    for (const auto& [filter, radius] : {std::pair{0, 0}, {0, 3}, {1, 1}, {2, 2}}) {
        const int taps = (2 * radius + 1) * (2 * radius + 1);
        std::vector<int> weights(taps, filter == 0 ? 1 : -1);
        if (filter > 0) weights[taps / 2] = filter == 1 ? taps : taps - 1;
        for (const std::string variant : {"global", "tiled", "zeros"}) {
            const RunResult result = run(lesson_spec(
                "convolution", variant, {{"W", 37}, {"H", 21}, {"RADIUS", radius}, {"FILTER", filter}}, Dim3{7, 2}));
            EXPECT_EQ(values_of(result, "out"),
                      filtered(inputs_of(result, "in"), 37, weights, radius, variant != "zeros"))
                << variant << " " << filter;
            EXPECT_EQ(kinds_of(result), Kinds{});
        }
    }
}

TEST_P(Algorithms, TheLearnersFilterHoldsUntilAnotherIsChosen) {
    Document document = open_target("convolution");
    set_argument(document, "filter", parse_argument("i32[9]=0,0,0,0,0,5,0,0,-1"));
    const DocumentResult result = pipeline().run(document);
    EXPECT_EQ(values_of(result, "out"), filtered(inputs_of(result, "in"), 320, {0, 0, 0, 0, 0, 5, 0, 0, -1}, 1, true));
    set_argument(document, "filter", parse_argument("u8[36]=zeros"));
    EXPECT_EQ(std::ranges::max(values_of(pipeline().run(document), "out")), 0) << "a struct may be given as bytes";
    set_define(document, "RADIUS", "2");
    EXPECT_TRUE(document.arguments.empty());
}

TEST(TiledProduct, KeepsItsBlockAndItsTileAlike) {
    Document document = open_target("matmul");
    set_define(document, "TILE", "6");
    EXPECT_EQ(document.block, (Dim3{6, 6}));
    set_block_axis(document, {6, 3}, 1);
    EXPECT_EQ(std::pair(document.block, document.numbers.at("TILE")), std::pair(Dim3{3, 3}, i64{3}));
}

TEST(Reduction, NamesItsOutputSoThatItsLengthIsNotTakenForTheInputs) {
    EXPECT_MENTIONS(run_warplens({"run", "reduction", "--backend", "emulator"}).out,
                    "48 threads for 3 elements of the array out:");
}

}  // namespace
}  // namespace warplens::testing
