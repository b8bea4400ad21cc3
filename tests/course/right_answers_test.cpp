// A step tells the learner whether their number or click was right. Each of those is held against the step's run.
#include <numeric>

#include "analysis/lineage/tiling.h"
#include "analysis/lineage/tree.h"
#include "analysis/summary.h"
#include "analysis/trace/block_footprint.h"
#include "analysis/trace/trace_access.h"
#include "session/ties_session.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

/// What can be counted in a step's run.
struct StepRun {
    DocumentResult result;

    [[nodiscard]] size_t output() const { return main_buffer(result).value(); }
    [[nodiscard]] i64 written() const { return static_cast<i64>(result.maps.totals[output()].written); }
    [[nodiscard]] i64 missed() const {
        return static_cast<i64>(result.bound().buffer(output()).shape.count) - written();
    }
    [[nodiscard]] i64 idle() const { return static_cast<i64>(result.maps.threads_idle); }
    [[nodiscard]] i64 passes() const { return result.maps.totals[output()].passes; }
    [[nodiscard]] i64 number(const std::string& name) const { return result.document.numbers.at(name); }

    [[nodiscard]] Trace trace(u32 block) const { return emulator_pipeline().replay(result, block).trace; }

    /// The element that a thread writes in that pass.
    [[nodiscard]] i64 element(u32 block, u32 rank, size_t pass = 0) const {
        const ThreadId thread = block * result.bound().launch().block_threads() + rank;
        return elements_of_thread(result.bound(), trace(block), thread)[result.bound().buffers[output()]].written.at(
            pass);
    }

    /// The elements of global memory that a block reads, or tries to.
    [[nodiscard]] std::vector<i64> reads(u32 block) const {
        std::vector<i64> elements;
        const Trace steps = trace(block);
        for_each_access(result.bound(), steps, steps.steps.size(), [&](const LaneAccess& access) {
            if (access.space == Space::global && !access.is_write()) elements.push_back(access.element);
        });
        return elements;
    }

    [[nodiscard]] Tree tree() const { return tree_of(result.bound(), trace(0).lineage); }
    [[nodiscard]] Tiling tiling() const { return tiling_of(result.bound(), trace(0).lineage); }

    /// How many elements this one comes from, or for an input goes into.
    [[nodiscard]] i64 tied_to(const std::string& name, i64 element) const {
        const size_t buffer = result.bound().require_buffer(name);
        return static_cast<i64>(
            ties_in_launch(result.launch, result.bound().buffers[buffer], element, buffer != output())
                .count(result.bound()));
    }

    /// How often an element of an input is read, on average.
    [[nodiscard]] i64 reads_each(const std::string& name) const {
        return static_cast<i64>(totals_of(result, name).reads / inputs_of(result, name).size());
    }

    [[nodiscard]] i64 calls(HostCall::Kind kind) const {
        return std::ranges::count(result.program.value().steps, kind,
                                  [](const HostStep& step) { return step.call.kind; });
    }

    /// Sectors or wavefronts a request.
    [[nodiscard]] i64 cost(Traffic kind) const {
        TrafficCount all;
        for (const auto& [key, count] : result.report.traffic) all += key.second == kind ? count : TrafficCount{};
        return static_cast<i64>(all.transactions / all.requests);
    }
};

using Count = std::function<i64(const StepRun&)>;

Count element_of(u32 block, u32 rank) {
    return [=](const StepRun& run) { return run.element(block, rank); };
}

Count reads_of(u32 block) {
    return [=](const StepRun& run) { return std::ssize(run.reads(block)); };
}

i64 sectors(const StepRun& run) {
    return run.cost(Traffic::global_load);
}

Count value_of(size_t element) {
    return [=](const StepRun& run) { return static_cast<i64>(values_of(run.result, "out").at(element)); };
}

i64 tree_rounds(const StepRun& run) {
    return run.tree().rounds;
}

i64 warps_in_third_round(const StepRun& run) {
    const Lineage lineage = run.trace(0).lineage;
    const Tree tree = run.tree();
    std::set<u32> warps;
    for (const Tree::Cell& cell : tree.cells) {
        if (tree.rows[cell.row].round == 3) warps.insert(lineage[cell.value].rank / warp_size);
    }
    return std::ssize(warps);
}

i64 padding_value(const StepRun& run) {
    const std::vector<Tiling::Load> loads = run.tiling().rounds.back().loads;
    const auto padding = std::ranges::find(loads, no_value, &Tiling::Load::source);
    return padding == loads.end() ? -1 : static_cast<i64>(run.trace(0).lineage[padding->stored].bits);
}

std::map<std::string, Count> counts_by_step() {
    return {
        {"vector-add own-element", element_of(1, 2)},
        {"vector-add rounded-down", &StepRun::missed},
        {"vector-add block-of-256", element_of(3, 5)},
        {"vector-add a-million", &StepRun::idle},
        {"host-device one-core", &StepRun::passes},
        {"host-device four-cores", &StepRun::passes},
        {"host-device a-thread-each", &StepRun::passes},
        {"host-device real-size", &StepRun::passes},
        {"grid-stride no-loop", &StepRun::written},
        {"grid-stride stride", [](const StepRun& run) { return run.element(0, 0, 1) - run.element(0, 0); }},
        {"indexing-2d whose-pixel", element_of(1, 2 * 4 + 3)},
        {"indexing-2d flat-index", element_of(3, 3)},
        {"indexing-2d next-row", element_of(2, 1 * 4 + 2)},
        {"indexing-2d wrong-stride", &StepRun::missed},
        {"indexing-2d real-size", [](const StepRun& run) { return run.element(0, 16) - run.element(0, 0); }},
        {"brighten small", &StepRun::idle},
        {"brighten rounded-down", [](const StepRun& run) { return run.missed() / run.number("W"); }},
        {"brighten overflow",
         [](const StepRun& run) {
             EXPECT_EQ(inputs_of(run.result, "img")[49831], 245);
             return static_cast<i64>(values_of(run.result, "img")[49831]);
         }},
        {"volume small", element_of(0, (1 * 3 + 2) * 2 + 1)},
        {"volume count", &StepRun::idle},
        {"volume no-z", [](const StepRun& run) { return run.missed() / run.number("W") / run.number("H"); }},
        {"volume real-size", [](const StepRun& run) { return run.element(0, 64) - run.element(0, 0); }},
        {"hardware partial", [](const StepRun& run) { return run.result.bound().launch().block_warps(); }},
        {"coalescing small", sectors},
        {"coalescing rows", sectors},
        {"coalescing columns", sectors},
        {"coalescing tile",
         [](const StepRun& run) {
             return std::ranges::count(std::array{sectors(run), run.cost(Traffic::global_store)}, 4);
         }},
        {"coalescing padding",
         [](const StepRun& run) {
             EXPECT_EQ(run.cost(Traffic::shared_load), 1);
             const LaunchConfig& launch = run.result.bound().launch();
             return static_cast<i64>(launch.shared_bytes / sizeof(int) / launch.block.y);
         }},
        {"stencil small", reads_of(1)},
        {"stencil no-tile", reads_of(1)},
        {"stencil before-the-start", [](const StepRun& run) { return std::ranges::min(run.reads(0)); }},
        {"stencil real-size", reads_of(3)},
        {"blur small", reads_of(5)},
        {"blur halo", reads_of(11)},
        {"blur no-tile", reads_of(11)},
        {"blur real-size", reads_of(21)},
        {"atomics small",
         [](const StepRun& run) {
             const std::vector<double> bins = values_of(run.result, "out");
             return static_cast<i64>(std::reduce(bins.begin(), bins.end()));
         }},
        {"atomics private", [](const StepRun& run) { return static_cast<i64>(totals_of(run.result, "out").writes); }},
        {"atomics tree",
         [](const StepRun& run) {
             return std::ranges::count(run.trace(0).steps, StepKind::barrier_release, &Step::kind);
         }},
        {"transfers outside", [](const StepRun& run) { return run.calls(HostCall::Kind::copy); }},
        {"ray-tracing small", &StepRun::written},
        {"matmul small", [](const StepRun& run) { return run.tied_to("c", 6); }},
        {"matmul reads", [](const StepRun& run) { return run.reads_each("a"); }},
        {"matmul rounds", [](const StepRun& run) { return std::ssize(run.tiling().rounds); }},
        {"matmul saved",
         [](const StepRun& run) {
             return static_cast<i64>(totals_of(run.result, "a").reads + totals_of(run.result, "b").reads);
         }},
        {"matmul padded", padding_value},
        {"matmul real-size", [](const StepRun& run) { return run.reads_each("a"); }},
        {"matmul tuned", [](const StepRun& run) { return run.tiling().rounds.at(0).loads.at(0).uses; }},
        {"reduction small", tree_rounds},
        {"reduction divergent", warps_in_third_round},
        {"reduction sequential", [](const StepRun& run) { return run.cost(Traffic::shared_load); }},
        {"reduction shuffle", [](const StepRun& run) { return run.trace(0).lineage.barriers; }},
        {"reduction tuned",
         [](const StepRun& run) {
             return static_cast<i64>(totals_of(run.result, "in").reads / run.result.bound().launch().threads());
         }},
        {"reduction two-launches", [](const StepRun& run) { return run.calls(HostCall::Kind::launch); }},
        {"scan small", value_of(4)},
        {"scan rounds", tree_rounds},
        {"scan brent-kung", [](const StepRun& run) { return static_cast<i64>(run.tree().additions); }},
        {"scan real-size", tree_rounds},
        {"scan two-blocks", value_of(8)},
        {"convolution small", [](const StepRun& run) { return run.tied_to("in", 19); }},
        {"convolution tiled", reads_of(9)},
        {"softmax small",
         [](const StepRun& run) {
             const std::vector<double> shares = values_of(run.result, "out");
             EXPECT_NEAR(shares.at(0), shares.at(3), 1e-6);
             return std::lround(1000 * (shares.at(0) + shares.at(1) + shares.at(2))) == 1000 ? 1 : 0;
         }},
        {"softmax thread-rows", sectors},
        {"softmax warp-rows", sectors},
        {"softmax two-passes", [](const StepRun& run) { return run.reads_each("in"); }}};
}

TEST(RightAnswers, AreThoseOfTheRuns) {
    const std::map<std::string, Count> counts = counts_by_step();
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (const LessonStep& step : lesson->steps) {
            const std::string name = lesson->id + " " + step.id;
            EXPECT_NE(step.guess, GuessKind::words) << name << " takes no guess that can be judged";
            if (step.guess == GuessKind::choice) continue;
            ASSERT_TRUE(counts.contains(name)) << name;
            const i64 count = counts.at(name)({emulator_pipeline().run(open_step(lesson, step))});
            EXPECT_EQ(std::to_string(count), step.right.substr(step.right.find(':') + 1)) << name;
        }
    }
}

TEST(OpenQuestions, RunNothing) {
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (const LessonStep& step : lesson->steps) {
            Document document = open_step(lesson, step);
            document.before_launch = true;
            const DocumentResult result = emulator_pipeline().run(document);
            EXPECT_TRUE(result.report.findings.empty() && result.report.traffic.empty() && !result.schedule);
            for (const BufferTotals& totals : result.maps.totals) EXPECT_EQ(totals.reads + totals.writes, 0);
            for (const HostStep& call : result.program.value_or(ProgramTrace{}).steps)
                EXPECT_TRUE(call.call.kind != HostCall::Kind::launch && call.output.empty()) << step.id;
        }
    }
}

}  // namespace
}  // namespace warplens::testing
