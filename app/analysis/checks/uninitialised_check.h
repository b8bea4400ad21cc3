#pragma once

#include <unordered_map>

#include "analysis/races/race_check.h"

namespace warplens {

/// Reports the undefined values that were used, each where it arose. A read of unwritten memory that races is left to
/// the race check, even when the write that it races with comes later. It must observe after the race check.
class UninitialisedCheck final : public KernelCheck {
public:
    UninitialisedCheck(const BoundLaunch& bound, const Ordering& ordering, const RaceCheck& races);

    void block_ended() override;
    [[nodiscard]] bool needs_data() const override { return true; }
    [[nodiscard]] bool watches(const Region& region) const override { return races_.watches(region); }
    void accessed(const Access& access) override;

    void used_undefined(const WarpAt& at, const Undefined& value, Use use) override;

    void merge(KernelCheck& check) override;
    void add_to(CheckReport& checked) override;

private:
    struct Read {
        Moment moment;
        int line = 0;
        i64 offset = 0;
        u32 bytes = 0;
        bool atomic = false;
        u64 count = 1;
    };
    /// By 16-byte line, which no access crosses.
    using PendingReads = std::unordered_map<i64, std::vector<Read>>;
    /// Of the undefined values from one origin. The lowest thread's is the example.
    struct Uses {
        ThreadAtLine first;
        Use use = Use::result;
        u64 count = 0;
        BlockSet blocks;
    };

    /// Holds a read back until it is certain that no later write races with it.
    void defer(u32 region, const Read& read);
    void drop_raced(PendingReads& pending, ThreadId writer, i64 offset, const Access& write);
    void report(u32 region, const Read& read);
    void report_pending(Space space);
    [[nodiscard]] Finding describe_read(u32 region, const Read& read) const;
    [[nodiscard]] Finding describe_value(const Undefined& value, const Uses& uses) const;

    const BoundLaunch& bound_;
    const Ordering& ordering_;
    const RaceCheck& races_;
    std::vector<PendingReads> pending_;                ///< By region.
    std::map<std::pair<int, u32>, Read> unset_reads_;  ///< By line and region.
    std::map<Undefined, Uses> used_;
    std::map<Space, u64> pending_counts_;
};

}  // namespace warplens
