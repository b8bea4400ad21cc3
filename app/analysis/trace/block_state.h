#pragma once

#include "analysis/trace/trace_access.h"

namespace warplens {

/// A block after the first so many steps of its trace.
struct BlockState {
    enum class Activity : u8 { not_started, running, waiting, done };
    struct Thread {
        Activity activity = Activity::not_started;
        int line = 0;
    };
    struct Element {
        std::optional<ThreadId> writer;
        size_t written_at = 0;
        u32 writes = 0;
        std::optional<ThreadId> reader;
        bool read_too_soon = false;  ///< It was read before anything had been stored there.
        bool stray = false;
        std::array<u8, 4 * sizeof(u64)> data{};  ///< Room for a double4.
    };

    std::vector<Thread> threads;
    std::map<std::pair<u32, i64>, Element> elements;  ///< Those that were accessed, by region and index.

    [[nodiscard]] const Element* find(u32 region, i64 index) const {
        const auto found = elements.find({region, index});
        return found == elements.end() ? nullptr : &found->second;
    }
};

BlockState state_after(const BoundLaunch& bound, const Trace& trace, size_t steps);

enum class StepBy : u8 { line, access, barrier };

/// The next place to pause, as a count of steps done.
size_t next_pause(const Trace& trace, size_t steps, StepBy by, bool forward);

/// The count of steps that ends with the thread's first access to that element on that line; failing that, with its
/// last step on the line; failing that, the whole trace. Line 0 matches any line.
size_t steps_until(const BoundLaunch& bound, const Trace& trace, ThreadId thread, int line, u32 region,
                   std::optional<i64> element);

}  // namespace warplens
