// How long it takes to stop a block of 1,024 threads and to watch its values, beside a replay of that block.
#include <fmt/format.h>

#include "analysis/watch/watch_values.h"
#include "formats/lessons/lesson_library.h"
#include "session/stop_session.h"
#include "support.h"

namespace warplens::benchmarks {
namespace {

double best_milliseconds(const std::function<void()>& work) {
    double best = HUGE_VAL;
    for (int round = 0; round < 3; ++round) {
        const auto start = Clock::now();
        work();
        best = std::min(best, 1e3 * seconds_since(start));
    }
    return best;
}

}  // namespace

void stop_benchmark() {
    struct Case {
        const char* lesson;
        const char* variant;
        i64 n;
        Dim3 block;
    };
    Pipeline pipeline(BackendChoice::emulator);
    fmt::print("| Launch | First visit | Last visit | Next line | Watching | A replay |\n|---|---|---|---|---|---|\n");
    for (const auto& [id, variant, n, block] :
         {Case{"vector-add", "", 1 << 20, {1024}}, Case{"reduction", "", 1 << 20, {1024}},
          Case{"matmul", "naive", 512, {32, 32}}, Case{"matmul", "tiled", 512, {32, 32}}}) {
        const LessonPtr lesson = lesson_named(id);
        Document document = open_variant(lesson, *variant == '\0' ? 0 : lesson->variant_named(variant));
        set_block(document, block);
        document.numbers["n"] = n;
        const DocumentResult result = pipeline.run(document);
        const Watchables watchables(result.bound());
        // Each figure is that of the slowest line.
        std::array<double, 4> slowest{};
        for (const int line : watchables.lines) {
            const BlockStop first = stop_block(result, {.place = {line}, .block = 1});
            const BlockStop last = stop_block(result, {.place = {line, {~0U, 0}}, .block = 1});
            const std::array<std::function<void()>, 4> actions{
                [&] { stop_block(result, {.place = first.place, .block = 1}); },
                [&] { stop_block(result, {.place = last.place, .block = 1}); },
                [&] { stop_block(result, {StopRequest::Way::next_line, last.place, 1, 0}); },
                [&] { suggested_watches(last, result.bound(), watchables, 0); }};
            for (size_t index = 0; index < actions.size(); ++index)
                slowest.at(index) = std::max(slowest.at(index), best_milliseconds(actions.at(index)));
        }
        fmt::print("| {} {}, n = {} | {:.1f} ms | {:.1f} ms | {:.1f} ms | {:.1f} ms | {:.0f} ms |\n", id,
                   document.variant()->id, grouped(n), slowest[0], slowest[1], slowest[2], slowest[3],
                   best_milliseconds([&] { pipeline.replay(result, 1); }));
    }
}

}  // namespace warplens::benchmarks
