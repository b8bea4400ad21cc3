#pragma once

#include <unordered_map>

#include "analysis/checks/race_check.h"

namespace warplens {

/// Finds reads of memory that nothing has written. A read that races is left to the race check, even when the write
/// that it races with comes later. It must observe after the race check.
class UninitialisedCheck final : public Observer {
public:
    UninitialisedCheck(const BoundLaunch& bound, const Ordering& ordering, const RaceCheck& races);

    void block_started(u32 block) override;
    void block_ended() override;
    [[nodiscard]] bool needs_data() const override { return true; }
    void accessed(const Access& access) override;

    void used_unset(const WarpAt& at, u32 variable) override;

    std::vector<Finding> findings();
    /// Complete once `findings` has been called.
    [[nodiscard]] const BlockSet& faulty_blocks() const { return faulty_blocks_; }

private:
    struct Read {
        Moment moment;
        int line = 0;
        i64 offset = 0;
        u32 bytes = 0;
        bool atomic = false;
        u64 count = 1;
    };
    struct Shadow {
        Bytes written;  ///< One flag a byte; empty when the region starts initialised.
        std::unordered_map<i64, std::vector<Read>> pending;  ///< By 16-byte line, which no access crosses.
    };

    /// Holds a read back until it is certain that no later write races with it.
    void defer(u32 region, const Read& read);
    void drop_raced(Shadow& shadow, ThreadId writer, i64 offset, const Access& write);
    void report(u32 region, const Read& read);
    void report_pending(Space space);

    const BoundLaunch& bound_;
    const Ordering& ordering_;
    const RaceCheck& races_;
    std::vector<Shadow> shadows_;
    std::map<std::pair<int, std::pair<bool, u32>>, Read> reported_;  ///< By line and the region's report_order.
    std::map<std::pair<int, u32>, Finding> unset_variables_;         ///< By line and variable.
    BlockSet faulty_blocks_;
    u64 pending_count_ = 0;
};

}  // namespace warplens
