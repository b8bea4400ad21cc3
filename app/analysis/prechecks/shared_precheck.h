#pragma once

#include "analysis/prechecks/claims.h"
#include "core/bound_launch.h"
#include "core/observer.h"

namespace warplens {

/// Lets a launch go on while it is plain that shared memory is in order: nothing is read before it is written, and
/// between two barriers an element is either only read, or left to one thread. No undefined value may be used either.
/// Anything else throws NeedsSerialRun. It observes after a GlobalPrecheck, so every access is valid.
class SharedPrecheck final : public Observer {
public:
    explicit SharedPrecheck(const BoundLaunch& bound);

    void block_started(u32 block) override;
    void barrier_released() override;
    void accessed(const Access& access) override;
    void used_undefined(const WarpAt& /*at*/, const Undefined& /*value*/, Use /*use*/) override {
        throw NeedsSerialRun();
    }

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
        std::vector<Element> elements;
        u64 filled = 0;
        u64 written_in = 0;           ///< The latest epoch with a write.
        std::vector<Touch> unmarked;  ///< Reads that matter only if a write follows before the next barrier.
    };

    void mark(const Region& region, Shadow& shadow, const Touch& touch, AccessKind kind) const;

    const BoundLaunch& bound_;
    std::vector<Shadow> shadows_;
    std::vector<u32> watched_;
    u64 epoch_ = 0;
};

}  // namespace warplens
