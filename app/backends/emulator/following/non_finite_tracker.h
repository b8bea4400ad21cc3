#pragma once

#include <functional>
#include <unordered_map>

#include "analysis/values/non_finite_check.h"
#include "backends/emulator/following/value_follower.h"

namespace warplens::emulator {

/// Tells whether the latest block has left a value of one kind in global memory.
class NonFiniteStores final : public Observer {
public:
    NonFiniteStores(const BoundLaunch& bound, NonFinite kind) : bound_(bound), kind_(kind) {}

    [[nodiscard]] bool needs_data() const override { return true; }
    [[nodiscard]] bool watches(const Region& region) const override {
        return region.space == Space::global && region.may_be_written && is_float(region.shape.type);
    }
    void block_started(u32 /*block*/) override { has_seen_one_ = false; }
    void accessed(const Access& access) override;
    [[nodiscard]] bool has_seen_one() const { return has_seen_one_; }

private:
    const BoundLaunch& bound_;
    NonFinite kind_;
    bool has_seen_one_ = false;
};

/// Follows one block's NaNs and infinities from the operations that give them, until one of the wanted kind is stored
/// in global memory.
class NonFiniteTracker final : public ValueFollower {
public:
    NonFiniteTracker(const Program& program, const BoundLaunch& bound, NonFinite wanted,
                     std::function<void()> when_found);

    [[nodiscard]] bool needs_data() const override { return true; }
    void computed(const Warp& warp, const Op& note, Mask lanes) override;
    void moved(const Warp& warp, const Op& op, const Access& access) override;
    void exchange(const Warp& warp, Mask group) override;

    [[nodiscard]] const std::optional<NonFiniteOrigin>& origin() const { return origin_; }

private:
    /// An index into `births_`, or one of the two below. It means something only while its value is not finite.
    using Tag = u32;
    static constexpr Tag untagged = 0;
    static constexpr Tag given = 1;  ///< An input, or a constant that the source asks for.

    struct Operand {
        double value = 0;
        Tag tag = untagged;
    };
    using Operands = std::array<Operand, 3>;

    /// The operation at which a value stopped being finite, or turned from an infinity into a NaN.
    struct Birth {
        ThreadAtLine at;
        const ptx::Instruction* instruction = nullptr;
        Operands operands;
        double result = 0;
        Tag cause = untagged;
    };

    Tag& tag_of(const Warp& warp, Slot slot, u32 lane) {
        return tags_[(size_t{warp.index} * program_.slots + slot) * warp_size + lane];
    }
    Operands operands_of(const Warp& warp, const Op& note, u32 lane);
    /// The tag of an operation's result, which is not finite.
    Tag tag_for(Birth operation, bool is_in_function);
    [[nodiscard]] NonFiniteStep step_of(Tag tag) const;

    const Program& program_;
    const BoundLaunch& bound_;
    NonFinite wanted_;
    std::function<void()> when_found_;
    std::vector<bool> is_in_function_;  ///< By instruction: a library's, which has begun to work on a float.
    std::vector<Tag> tags_;
    std::unordered_map<u64, Tag> memory_;
    std::vector<Birth> births_{2};
    std::optional<NonFiniteOrigin> origin_;
};

}  // namespace warplens::emulator
