#pragma once

#include "analysis/prechecks/rerun.h"
#include "launch/bound_launch.h"
#include "launch/observer.h"

namespace warplens {

/// Lets a launch go on while it is plain that shared memory is in order: nothing is read before it is written, and
/// between two barriers an element is only read, only updated atomically, or left to one thread. No undefined value
/// may be used either. Anything else throws Rerun.
class SharedPrecheck final : public Observer {
public:
    explicit SharedPrecheck(const BoundLaunch& bound);

    void block_started(u32 block) override;
    void barrier_released() override;
    [[nodiscard]] bool watches(const Region& region) const override { return region.space == Space::shared; }
    void accessed(const Access& access) override;
    void used_undefined(const WarpAt& /*at*/, const Undefined& /*value*/, Use /*use*/) override {
        throw Rerun(Rerun::Need::exact_checks);
    }

private:
    struct Touch {
        std::array<i64, warp_size> offset;
        WarpAt at;
        u32 bytes = 0;
    };
    struct Element {
        u32 epoch = 0;  ///< `user` and `uses` hold for this stretch between barriers only.
        u16 user = 0;   ///< The latest.
        u8 uses = 0;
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
    u32 epoch_ = 0;
};

}  // namespace warplens
