#pragma once

#include "analysis/prechecks/claims.h"
#include "core/bound_launch.h"
#include "core/observer.h"

namespace warplens {

/// Lets a launch go on while it is plain that shared and local memory are in order: nothing is read before it is
/// written, and between two barriers a shared element is either only read, or left to one thread.
/// Anything else throws NeedsSerialRun. It observes after a GlobalPrecheck, so every access is valid.
class SharedPrecheck final : public Observer {
public:
    explicit SharedPrecheck(const BoundLaunch& bound);

    void block_started(u32 block) override;
    void barrier_released() override;
    void accessed(const Access& access) override;
    void used_unset(const WarpAt& /*at*/, u32 /*variable*/) override { throw NeedsSerialRun(); }

private:
    struct Touch {
        std::array<i64, warp_size> offset;
        WarpAt at;
        u32 bytes = 0;
    };
    struct Element {
        u64 epoch = 0;  ///< `user` and `written` hold for this stretch between barriers only.
        u32 user = 0;
        bool written = false;
        bool filled = false;
    };
    struct Shadow {
        std::vector<Element> elements;  ///< Of a shared array.
        u64 filled = 0;
        u64 written_in = 0;           ///< The latest epoch with a write.
        std::vector<Touch> unmarked;  ///< Reads that matter only if a write follows before the next barrier.
        std::vector<Mask> has_byte;   ///< Of a local frame: for each warp and byte, the lanes that have written it.
    };

    void mark(const Region& region, Shadow& shadow, const Touch& touch, AccessKind kind) const;
    void accessed_local(const Access& access);

    const BoundLaunch& bound_;
    std::vector<Shadow> shadows_;
    std::vector<u32> watched_;
    u64 epoch_ = 0;
};

}  // namespace warplens
