#pragma once

#include <tuple>
#include <unordered_map>

#include "analysis/checks/kernel_checks.h"

namespace warplens {

/// What the run shows of the accesses that one line makes to one array.
struct LineUse {
    u32 warps = 0;  ///< One bit for each warp that makes them, in any block.
    bool has_part_of_warp = false;
    bool overwrites = false;  ///< Threads write one element here, with nothing to order them.
    bool collides = false;    ///< Some of those do so in one instruction, and so in one round of any loop.

    void add(const LineUse& other);
};

/// What the run shows of all the races between two lines, which decides the advice.
struct RacePattern {
    bool crosses_blocks = false;
    bool has_block_atomic = false;
};

struct RaceSide {
    ThreadAtLine culprit;
    AccessKind kind = AccessKind::read;
    LineUse use;
};

Finding describe_race(const BoundLaunch& bound, u32 region, i64 offset, RaceSide first, RaceSide second,
                      const RacePattern& pattern);

/// "reads", "writes", "atomically updates".
Message verb_of(AccessKind kind);

/// Finds two accesses to one byte, by different threads, that nothing orders, at least one of which writes.
/// Atomics do not race with each other within their scope, nor do writes of one and the same value.
class RaceCheck final : public KernelCheck {
public:
    RaceCheck(const BoundLaunch& bound, const Ordering& ordering);

    void block_started(u32 block) override;
    [[nodiscard]] bool needs_data() const override { return true; }
    [[nodiscard]] bool watches(const Region& region) const override {
        return region.space == Space::global || region.space == Space::shared;
    }
    void accessed(const Access& access) override;

    void merge(KernelCheck& check) override;
    void add_to(CheckReport& report) override;
    [[nodiscard]] bool needs_one_core() const override { return blocks_interact_ || has_global_race_; }

    /// The lanes of the latest access that raced with an earlier one.
    [[nodiscard]] Mask raced_lanes() const { return raced_lanes_; }

private:
    /// An earlier access that a later one may yet race with.
    struct AccessRecord {
        Moment moment;
        u32 value = 0;
        u16 line = 0;
        AccessKind kind = AccessKind::read;
        bool is_block_scope = false;
    };
    using History = std::vector<AccessRecord>;

    /// The accesses to up to four bytes. They fit here while they are all one thread's, and then move to a History.
    struct Cell {
        u32 owner;  ///< The thread's id + 1, 0 for nobody, or `many_threads`.
        u32 value;  ///< The last value written, or the index of the history.
        u32 read_time;
        u32 write_time;
        u32 other_value_time;  ///< 1 + the time of the last write of another value, or 0.
        u16 read_line;         ///< 0 for no read.
        u16 write_line;
    };
    static constexpr u32 many_threads = 0xFFFFFFFF;

    struct Shadow {
        Bytes cells;    ///< Allocated at the first access that matters.
        u32 shift = 2;  ///< A cell covers 1 << shift bytes: as many as the narrowest access so far.
        std::vector<History> histories;
        size_t histories_used = 0;
        std::vector<LineUse> lines;
        /// By offset: the block's latest atomic, where its thread looks at the old value.
        std::unordered_map<i64, Moment> tickets;
    };

    struct Race {
        AccessRecord earlier;
        AccessRecord later;
        u32 region = 0;
        i64 offset = 0;
        u64 count = 0;
        RacePattern pattern;
    };

    /// Splits the cells for a narrower access. Each part inherits the history of the whole.
    static void narrow(Shadow& shadow, u64 bytes, u32 shift);
    /// What malloc gives out has no past, though another thread may have used it and freed it.
    static void forget_heap_blocks(Shadow& shadow, const Access& header);
    static History& new_history(Shadow& shadow, Cell& cell);
    static History& history_of(Shadow& shadow, Cell& cell);
    /// Records the access in the cell itself. False when that cannot hold it: it is an atomic, or another thread's.
    static bool stays_private(Cell& cell, const AccessRecord& access);
    /// Returns the first earlier access that races with this one.
    std::optional<AccessRecord> check_and_remember(Shadow& shadow, History& history, const AccessRecord& access,
                                                   bool follows_atomics);
    void note_race(u32 region, i64 offset, const AccessRecord& earlier, const AccessRecord& later);
    /// Whether the thread has seen the last atomic on this place, as the last block to finish sees a counter's.
    [[nodiscard]] bool holds_last_ticket(const Shadow& shadow, i64 offset, ThreadId thread) const;
    void remember(History& history, const AccessRecord& access, bool raced) const;

    const BoundLaunch& bound_;
    const Ordering& ordering_;
    std::vector<Shadow> shadows_;
    /// By the region's report_order, and the two lines.
    std::map<std::tuple<std::pair<bool, u32>, int, int>, Race> races_;
    BlockSet faulty_blocks_;
    Mask raced_lanes_ = 0;
    bool blocks_interact_ = false;
    bool has_global_race_ = false;
};

}  // namespace warplens
