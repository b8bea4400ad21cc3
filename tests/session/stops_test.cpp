// Stopping a block at a line, and what is watched there.
#include <random>

#include "analysis/watch/watch_values.h"
#include "session/stop_session.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

std::vector<WatchValue> watched(const RunResult& result, const BlockStop& stop, const std::string& text) {
    const Watchables watchables(result.bound());
    const Watchable* found = watchables.find({text, stop.place.line});
    if (found == nullptr) throw std::runtime_error(text + " cannot be watched in\n" + result.bound().spec.code.text);
    return values_at(stop, result.bound(), *found);
}

/// Each thread's value, with a star if it is odd.
std::string row_of(const RunResult& result, const BlockStop& stop, const std::string& text) {
    Words cells;
    for (const WatchValue& value : watched(result, stop, text))
        cells.push_back((value.text.empty() ? "-" : value.text) + (value.is_odd ? "*" : ""));
    return joined(cells, " ");
}

BlockStop visit_after(const RunResult& result, const BlockStop& stop) {
    return stop_block(result, {.place = {stop.place.line, {stop.place.visit.barriers, stop.place.visit.count + 1}}});
}

TEST(Stops, GoOnAndBackThroughTheRoundsOfAReduction) {
    const RunResult result = emulator_launcher().run(body_spec(R"(__shared__ int s[8]; s[t] = t;
for (int half = 4; half > 0; half /= 2) {
  __syncthreads();
  if (t < half)
    s[t] += s[t + half];
}
out[t] = t == 0 ? s[0] : 0;)",
                                                               1, 8));
    BlockStop stop = stop_block(result, {.place = {6}});
    for (const auto& [threads, sum] : {std::pair{4, 4}, {2, 12}, {1, 28}}) {
        EXPECT_EQ(stop.threads_arrived(), threads);
        EXPECT_EQ(watched(result, stop, "half")[0].number, threads);
        EXPECT_EQ(load_bits(stop.shared_memory.elements.begin()->second.data.data(), 4), sum);
        EXPECT_FALSE(stop.is_last);
        stop = visit_after(result, stop);
    }
    EXPECT_TRUE(stop.is_last);
    EXPECT_EQ(stop.earlier_visits, 2);
    const BlockStop before = stop_block(result, {.place = {6, stop.previous.value()}});
    EXPECT_EQ(row_of(result, before, "t < half"), "true true false false false false false false");
    EXPECT_EQ(stop_block(result, {StopRequest::Way::next_line, {5, before.place.visit}, 0, 1}).place, before.place);
    EXPECT_EQ(stop_block(result,
                         {.way = StopRequest::Way::store, .rank = 3, .region = result.bound().buffers[0], .element = 3})
                  .place.line,
              8);
}

TEST(Stops, CountTheRoundsOfALoopOnOneLineAndOfACalledFunction) {
    const RunResult result = emulator_launcher().run(
        body_spec("int sum = 0;\nfor (int k = 0; k < t; k++) sum += twice(k + 1);\nout[t] = sum;", 1, 4,
                  "__device__ int twice(int x) { return 2 * x; } "));
    const BlockStop second = visit_after(result, stop_block(result, {.place = {3}}));
    EXPECT_FALSE(second.has_arrived(0));
    EXPECT_EQ(row_of(result, second, "sum").substr(0, 3), "0 2");
    EXPECT_EQ(watched(result, second, "sum")[3].number, 6);
    EXPECT_EQ(watched(result, second, "k")[3].number, 1);
}

TEST(Stops, MarkTheThreadsThatBreakThePattern) {
    const RunResult result = emulator_launcher().run(body_spec(
        "int left = t > 0 ? t - 1 : t;\nint square = t * t;\nout[t] = t > 1 && t != 5 ? left : square;", 1, 7));
    const BlockStop stop = stop_block(result, {.place = {4}});
    EXPECT_EQ(row_of(result, stop, "t"), "0 1 2 3 4 5 6");
    EXPECT_EQ(row_of(result, stop, "left"), "0* 0 1 2 3 4 5");
    EXPECT_EQ(row_of(result, stop, "square"), "0 1 4 9 16 25 36");
    EXPECT_EQ(row_of(result, stop, "t != 5"), "- - true true true false* true");
    EXPECT_EQ(row_of(result, stop, "t > 1 && t != 5"), "false* false* true true true false* true");
}

/// Statements over a, b and c, with branches, choices and loops.
class RandomStatements {
public:
    explicit RandomStatements(u32 seed) : random_(seed) {}

    std::string condition(int depth = 2) {
        if (depth == 0 || pick(3) == 0)
            return variable() + one_of({" < ", " > ", " <= ", " >= ", " == ", " != "}) + one_of({"t", "t / 2", "9"});
        const std::string left = condition(depth - 1);
        return pick(4) == 0 ? "!(" + left + ")" : left + one_of({" && ", " || "}) + condition(depth - 1);
    }

    std::string statement() {
        const std::string target = variable();
        const std::string one = value();
        const std::string other = value();
        const std::string test = condition();
        switch (pick(5)) {
        case 0: return fmt::format("{} = {} ? {} : {};", target, test, one, other);
        case 1: return fmt::format("if ({}) {} = {};", test, target, one);
        case 2: return fmt::format("if ({0}) {1} = {2}; else {1} = {3};", test, target, one, other);
        case 3: return fmt::format("for (int k = 0; k < t % 3; k++) {} = {};", target, one);
        default: return fmt::format("{} = {};", target, one);
        }
    }

private:
    size_t pick(size_t count) { return random_() % count; }
    std::string one_of(const Words& choices) { return choices[pick(choices.size())]; }
    std::string variable() { return one_of({"a", "b", "c"}); }
    std::string value() {
        const std::string name = variable();
        return one_of({name, name, name + " + 1", name + " - t", "7"});
    }

    std::mt19937 random_;
};

TEST(Stops, ShowWhatTheKernelItselfStores) {
    for (u32 seed = 1; seed <= 12; ++seed) {
        RandomStatements random(seed);
        std::string text =
            "__global__ void k(int* out) { int t = threadIdx.x; int a = t + 1; int b = 20 - t; int c = t % 5;\n";
        constexpr int rounds = 5;
        Words conditions;
        for (int round = 0; round < rounds; ++round) {
            text += random.statement() + "\n";
            conditions.push_back(random.condition());
            text +=
                fmt::format("{{ int* to = out + {} + 4 * t; to[0] = a; to[1] = b; to[2] = c; to[3] = {} ? 1 : 0; }}\n",
                            160 * round, conditions.back());
        }
        const RunResult result = emulator_launcher().run(kernel_spec(text + "}", {1}, {40}, {{"out", "i32[800]"}}));
        const std::vector<double> stored = values_of(result, "out");
        for (int round = 0; round < rounds; ++round) {
            const BlockStop stop = stop_block(result, {.place = {3 + 2 * round}});
            for (size_t place = 0; const std::string& name : Words{"a", "b", "c", conditions[round]}) {
                const std::vector<WatchValue> values = watched(result, stop, name);
                for (size_t thread = 0; thread < values.size(); ++thread)
                    ASSERT_EQ(values[thread].number, stored[160 * round + 4 * thread + place])
                        << name << " on line " << stop.place.line << " in thread " << thread << " of\n"
                        << text;
                ++place;
            }
        }
    }
}

}  // namespace
}  // namespace warplens::testing
