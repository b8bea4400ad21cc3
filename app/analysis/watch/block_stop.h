#pragma once

#include <functional>
#include "analysis/trace/block_state.h"
#include "launch/bound_launch.h"
#include "launch/observer.h"

namespace warplens {

/// One of the times that a block's threads come to a line. Barriers keep them in step, and between two, they count.
struct Visit {
    u32 barriers = 0;
    u32 count = 0;  ///< Of a thread's earlier visits since the last barrier.

    auto operator<=>(const Visit&) const = default;
};

struct StopPlace {
    int line = 0;
    Visit visit;

    bool operator==(const StopPlace&) const = default;
};

/// A block, with each thread held as it has just run one line. Those that never come there are held at the next
/// barrier, or have ended.
struct BlockStop {
    struct Test {
        std::vector<Mask> found_true;  ///< By warp.
        std::vector<u32> made_at;      ///< By thread: a time, which tells a fresh test from a stale one. 0 for never.
    };

    struct Values {
        std::vector<Row> bits;  ///< By warp, as is the next.
        std::vector<Mask> is_set;
    };

    u32 block = 0;
    StopPlace place;
    std::vector<Mask> arrived;  ///< By warp.
    u64 earlier_visits = 0;
    std::optional<Visit> previous;
    bool is_last = false;  ///< A later visit was asked for, and there is none.
    /// By variable. A function's has an entry for each call of it, and the first of those gets the values of all.
    std::vector<Values> variables;
    std::map<u32, Test> tests;  ///< By instruction.
    BlockState shared_memory;

    [[nodiscard]] bool has_arrived(u32 rank) const { return has_lane(arrived[rank / warp_size], rank % warp_size); }
    [[nodiscard]] u32 threads_arrived() const;
};

/// An observer of one block that can tell when it has seen enough.
class StoppingObserver : public Observer {
public:
    std::function<void()> end_block;
    std::function<void(u32 warp)> end_warp;
};

/// Tells one thread's visits of a line apart, since a line is entered again after each of its own branches and calls.
struct LineVisit {
    bool is_open = false;
    u32 depth = 0;
    u32 first = 0;  ///< The span of the instructions at which this visit has entered the line.
    u32 last = 0;
    u32 begun = 0;  ///< Since the last barrier.

    /// Each is for an entry to the line, or to another. The first must be followed by `enter`.
    [[nodiscard]] bool starts_anew(CodePlace at) const {
        return !is_open || at.starts_round || (at.instruction >= first && at.instruction <= last);
    }
    [[nodiscard]] bool ends_at(CodePlace other) const { return is_open && other.call_depth <= depth; }
    void enter(CodePlace at);
};

/// Holds each thread after the first visit that is not before `from`.
class StopRecorder final : public StoppingObserver {
public:
    StopRecorder(const BoundLaunch& bound, u32 block, StopPlace from);

    [[nodiscard]] bool needs_data() const override { return true; }
    [[nodiscard]] bool watches(const Region& region) const override {
        return region.space == Space::shared || region.space == Space::local;
    }
    void accessed(const Access& access) override;
    void assigned(const WarpAt& at, u32 variable, const Row& values) override;
    void tested(const WarpAt& at, u32 instruction, Mask found_true) override;
    void line_entered(const WarpAt& at, CodePlace place) override;
    void barrier_released() override;
    void exited(const WarpAt& at) override { hold(at.warp, at.lanes); }

    BlockStop finish();

private:
    void hold(u32 warp, Mask lanes);
    void end_phase();

    const BoundLaunch& bound_;
    Visit from_;
    BlockStop stop_;
    bool warps_are_apart_;  ///< With no shared memory, a warp that is held need not run on for the others' sake.
    std::vector<u32> first_namesake_;
    std::vector<LineVisit> visits_;  ///< By thread.
    std::vector<Mask> visiting_;     ///< By warp, as is the next.
    std::vector<Mask> held_;
    u32 barriers_ = 0;
    u32 most_passed_ = 0;  ///< The most visits that a thread has made since the last barrier, and not been held at.
    u32 clock_ = 0;
    bool is_over_ = false;
};

/// Follows one thread from line to line, to find where to stop.
class PathRecorder final : public StoppingObserver {
public:
    /// Looks for the line that the thread runs after that visit.
    PathRecorder(const BoundLaunch& bound, u32 rank, StopPlace after) : bound_(bound), rank_(rank), after_(after) {}
    /// Looks for the thread's last store to that element.
    PathRecorder(const BoundLaunch& bound, u32 rank, u32 region, i64 element)
        : bound_(bound), rank_(rank), region_(region), element_(element) {}

    void accessed(const Access& access) override;
    void line_entered(const WarpAt& at, CodePlace place) override;
    void barrier_released() override;

    [[nodiscard]] const std::optional<StopPlace>& found() const { return found_; }

private:
    [[nodiscard]] bool includes_thread(const WarpAt& at) const {
        return at.warp == rank_ / warp_size && has_lane(at.lanes, rank_ % warp_size);
    }

    const BoundLaunch& bound_;
    u32 rank_;
    std::optional<StopPlace> after_;
    u32 region_ = 0;
    i64 element_ = 0;
    std::map<int, LineVisit> visits_;
    u32 barriers_ = 0;
    bool has_passed_ = false;
    std::optional<StopPlace> found_;
};

}  // namespace warplens
