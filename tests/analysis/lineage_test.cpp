// Following the data: what a value came from, the tree of a block's rounds, and its tiles.
#include "analysis/lineage/tiling.h"
#include "analysis/lineage/tree.h"
#include "backends/emulator/emulator_backend.h"
#include "base/files.h"
#include "session/ties_session.h"
#include "support/launches.h"
#include "ui/views/view_table.h"

namespace warplens::testing {
namespace {

using Elements = std::set<i64>;

Elements run_of(i64 first, i64 count, i64 step = 1) {
    Elements elements;
    for (i64 index = 0; index < count; ++index) elements.insert(first + index * step);
    return elements;
}

/// By array, in the whole launch.
std::map<std::string, Elements> tied_to(const LaunchSpec& spec, const std::string& buffer, i64 element,
                                        bool is_reach = false) {
    const LaunchPtr launch = emulator_launcher().bind(spec);
    std::map<std::string, Elements> named;
    const u32 region = launch->buffers[launch->require_buffer(buffer)];
    for (const auto& [tied, elements] : ties_in_launch(launch, region, element, is_reach).elements)
        named[launch->regions[tied].name] = elements;
    return named;
}

Tree tree_in(const LaunchSpec& spec) {
    const LaunchPtr launch = emulator_launcher().bind(spec);
    return tree_of(*launch, emulator::replay(*launch, 0, false).lineage);
}

TEST(Ties, AProductsElementComesFromItsRowAndColumn) {
    for (const char* variant : {"naive", "tiled", "tuned"}) {
        auto sources = tied_to(lesson_spec("matmul", variant, {{"n", 10}}), "c", 56);
        EXPECT_EQ(sources["a"], run_of(50, 10)) << variant;
        EXPECT_EQ(sources["b"], run_of(6, 10, 10)) << variant;
    }
}

TEST(Ties, AnInputReachesOutputsInOtherBlocks) {
    EXPECT_EQ(tied_to(lesson_spec("matmul", "tiled"), "a", 113, true)["c"], run_of(108, 12));
    EXPECT_EQ(tied_to(lesson_spec("matmul", "tiled"), "b", 113, true)["c"], run_of(5, 12, 12));
    EXPECT_EQ(tied_to(lesson_spec("scan", "brent-kung"), "in", 5, true)["out"], run_of(5, 11));
}

TEST(Ties, GoThroughShufflesAndAtomics) {
    EXPECT_EQ(tied_to(lesson_spec("reduction", "shuffle", {{"n", 200}}, Dim3{70}), "out", 1)["in"], run_of(70, 70));
    const LaunchSpec atomic =
        kernel_spec("__global__ void k(int* in, int* out) { atomicAdd(out, in[2 * (blockIdx.x * 4 + threadIdx.x)]); }",
                    {3}, {4}, {{"in", "i32[24]=iota"}, {"out", "i32[1]=zeros"}});
    EXPECT_EQ(tied_to(atomic, "out", 0)["in"], run_of(0, 12, 2));
}

TEST(Ties, LeaveOutWhatIsReadAndNotUsed) {
    const LaunchSpec spec = kernel_spec(
        "__global__ void k(int* in, int* out) { int v = in[0]; v = in[1] * 2; int w = in[2]; out[0] = v; out[1] = w; }",
        {1}, {1}, {{"in", "i32[3]=iota"}, {"out", "i32[2]"}});
    EXPECT_EQ(tied_to(spec, "out", 0)["in"], Elements{1});
    EXPECT_TRUE(tied_to(spec, "in", 0, true)["out"].empty());
}

TEST(Trees, HaveARoundForEachStepOfTheAlgorithm) {
    using Counts = std::pair<u32, u64>;
    const auto counts = [](const char* lesson, const char* variant, u32 size) {
        const Tree tree = tree_in(lesson_spec(lesson, variant, {{"n", size}}, Dim3{size}));
        return Counts{tree.rounds, tree.additions};
    };
    for (const char* variant : {"interleaved", "strided", "sequential"})
        EXPECT_EQ(counts("reduction", variant, 16), Counts(4, 15)) << variant;
    EXPECT_EQ(counts("reduction", "shuffle", 16), Counts(4, 49)) << "every lane adds, whether its sum is used or not";
    EXPECT_EQ(counts("scan", "kogge-stone", 8), Counts(3, 17));
    EXPECT_EQ(counts("scan", "kogge-stone", 16), Counts(4, 49));
    EXPECT_EQ(counts("scan", "kogge-stone", 1024), Counts(10, 9217));
    EXPECT_EQ(counts("scan", "brent-kung", 8), Counts(5, 11));
    EXPECT_EQ(counts("scan", "brent-kung", 1024), Counts(19, 2036));
}

TEST(Trees, LinkEachCellToWhatItsThreadRead) {
    const Tree tree = tree_in(lesson_spec("reduction", "sequential", {{"n", 4}}, Dim3{4}));
    std::set<std::tuple<u32, i64, i64>> links;
    for (const Tree::Cell& cell : tree.cells) {
        for (const size_t source : cell.sources) {
            if (const u32 round = tree.rows[cell.row].round; round > 0)
                links.emplace(round, tree.cells[source].column, cell.column);
        }
    }
    EXPECT_EQ(links, (decltype(links){{1, 0, 0}, {1, 2, 0}, {1, 1, 1}, {1, 3, 1}, {2, 0, 0}, {2, 1, 0}}));
}

TEST(Trees, HaveOneRowOfOutputsAndShowCellsThatWereNeverStored) {
    EXPECT_EQ(tree_in(lesson_spec("scan", "kogge-stone")).rows.size(), 2 + 4 + 1);
    const Tree tree = tree_in(lesson_spec("reduction", "partial-block", {{"n", 12}}));
    EXPECT_EQ(std::ranges::count(tree.cells, 0U, &Tree::Cell::row), 12);
    EXPECT_EQ(std::ranges::count(tree.cells, 1U, &Tree::Cell::row), 16);
}

TEST(Trees, KnowTheTypeOfASharedArrayInAHeader) {
    EXPECT_EQ(tree_in(lesson_spec("reduction", "tuned", {{"n", 256}}, Dim3{64}, Dim3{1})).rounds, 1 + 5 + 1);
}

TEST(Tiles, ComeInRoundsBetweenBarriers) {
    for (const char* variant : {"tiled", "one-barrier"}) {
        const LaunchPtr launch = emulator_launcher().bind(lesson_spec("matmul", variant, {{"n", 10}}));
        const Lineage lineage = emulator::replay(*launch, 0, false).lineage;
        const Tiling tiling = tiling_of(*launch, lineage);
        ASSERT_EQ(tiling.rounds.size(), 3);
        EXPECT_TRUE(tiling.rounds[0].waits_after_load && tiling.rounds[0].multiplies);
        EXPECT_EQ(tiling.rounds[0].waits_after_use, variant == std::string("tiled"));
        EXPECT_EQ(std::ranges::count(tiling.rounds[0].loads, 4U, &Tiling::Load::uses), 32);
        EXPECT_EQ(std::ranges::count(tiling.rounds[2].loads, no_value, &Tiling::Load::source), 16);

        const std::vector<Addition> terms = additions_of(lineage, tiling, tiling.stores.at(0));
        EXPECT_EQ(std::ranges::count(terms, 1U, &Addition::round), 4);
        EXPECT_EQ(lineage[terms.back().total].bits, lineage[tiling.stores[0]].bits);
    }
}

TEST(Tiles, GiveNoRunningSumForAnOutputThatIsNoSum) {
    LaunchSpec spec = lesson_spec("matmul", "tiled");
    for (const auto& [from, to] :
         {std::pair<std::string, std::string>{"sum +=", "sum -="}, {"] = sum", "] = 2 * sum + 1"}})
        spec.code.text.replace(spec.code.text.find(from), from.size(), to);
    const LaunchPtr launch = emulator_launcher().bind(spec);
    const Lineage lineage = emulator::replay(*launch, 0, false).lineage;
    const Tiling tiling = tiling_of(*launch, lineage);
    EXPECT_TRUE(additions_of(lineage, tiling, tiling.stores.at(0)).empty());
}

TEST(Tiles, AreComparedOnlyWithABlockThatMakesTheSameOutputs) {
    Document document = open_target("matmul");
    const auto compared = [&] {
        return emulator_pipeline().replay(emulator_pipeline().run(document), 0).compared_reads;
    };
    EXPECT_EQ(compared(), (std::vector<u64>{96, 384}));
    switch_variant(document, document.lesson()->variant_named("tuned"));
    document.numbers["n"] = 8;
    EXPECT_TRUE(compared().empty());
}

TEST(Trees, SayWhenABlockWasNotFollowedToItsEnd) {
    EXPECT_TRUE(
        tree_in(body_spec("int v = t; for (int k = 0; k < 50000; k++) v = v * 3 + 1; out[t] = v;", 1)).truncated);
}

TEST(PastedKernels, GetTheViewOfTheirKindWithNoSetUp) {
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(test_data("data/styles"))) {
        const std::string name = entry.path().filename();
        if (!name.ends_with(".cu")) continue;
        ++files;
        Document document = open_template({});
        set_source(document, read_file(entry.path()));
        EXPECT_EQ(kinds_of(emulator_pipeline().run(document)), Kinds{}) << name;
        const DocumentResult result = emulator_pipeline().run(document, {.checks = false});
        EXPECT_EQ(ui::view_for(result).id, name.starts_with("product") ? "tiles" : "tree") << name;
    }
    EXPECT_EQ(files, 10);
}

TEST(PastedKernels, GetLaunchesThatShowTheirRounds) {
    const auto guessed = [](const std::string& text) {
        return emulator_pipeline().prepare(open_code({.file_name = "k.cu", .text = text}), {}).launch;
    };
    const LaunchPtr product = guessed(read_file(test_data("data/styles/product_textbook.cu")));
    EXPECT_EQ(tiling_of(*product, emulator::replay(*product, 0, false).lineage).rounds.size(), 3);
    for (const std::string halves :
         {"s[2][64]; int* p = s[1];", "s[2 * 64]; int* p = s + 64;", "s[64*2]; int* p = s + 64;"}) {
        const LaunchPtr launch =
            guessed("__global__ void k(int* out) { __shared__ int " + halves + " p[threadIdx.x] = 1; *out = 1; }");
        EXPECT_EQ(launch->launch().block, Dim3{64}) << halves;
    }
}

TEST(PastedKernels, OfOtherKindsKeepTheirViews) {
    for (const char* file : {"stencil/shared.cu", "matmul/naive.cu", "../tests/solutions/histogram.cu"}) {
        Document document = open_code({.file_name = "k.cu", .text = read_file(test_data("../kernels") / file)});
        document.defines["RADIUS"] = "2";
        EXPECT_EQ(emulator_pipeline().run(document, {.checks = false}).pattern, Pattern::other) << file;
    }
}

}  // namespace
}  // namespace warplens::testing
