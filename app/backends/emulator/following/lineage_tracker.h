#pragma once

#include <unordered_map>

#include "backends/emulator/following/value_follower.h"
#include "launch/trace/trace.h"

namespace warplens::emulator {

/// Builds the Lineage of one block, by keeping a ValueId beside each register and each scalar in memory.
/// A load or a move only passes an id on.
class LineageTracker final : public ValueFollower {
public:
    /// `trace` is being recorded beside it.
    LineageTracker(const Program& program, const BoundLaunch& bound, const Trace& trace);

    void computed(const Warp& warp, const Op& note, Mask lanes) override;
    void moved(const Warp& warp, const Op& op, const Access& access) override;
    void exchange(const Warp& warp, Mask group) override;

    [[nodiscard]] bool watches(const Region& /*region*/) const override { return false; }
    void barrier_released() override;
    void warp_synced(const WarpAt& at) override { ++warps_[at.warp].syncs; }

    [[nodiscard]] const Lineage& lineage() const { return lineage_; }
    Lineage finish() { return std::move(lineage_); }

private:
    struct Register {
        Mask followed = 0;  ///< The lanes that hold a value from some array.
        std::array<ValueId, warp_size> ids{};
    };
    struct WarpState {
        std::unordered_map<Slot, Register> registers;
        u16 syncs = 0;
    };
    /// The scalars of memory that one lane covers with one component of an access.
    struct Scalars {
        u32 rank = 0;
        u32 region = 0;
        u64 offset = 0;
        u32 bytes = 0;  ///< Of each.
        u32 count = 0;
        const u8* data = nullptr;
    };

    [[nodiscard]] ValueId id_in(u32 rank, Slot slot) const;
    void set(u32 rank, Slot slot, ValueId id);
    ValueId add(u32 rank, Value value);
    /// A value that depends on both. It is one of them where that says as much.
    ValueId join(u32 rank, ValueId one, ValueId other);

    [[nodiscard]] Scalars scalars_of(const Access& access, u32 lane, u32 part) const;
    [[nodiscard]] u64 key_of(const Scalars& scalars, u32 index) const;
    [[nodiscard]] Value value_in(const Scalars& scalars, u32 index, ValueKind kind) const;
    ValueId load(const Scalars& scalars);
    void store(const Scalars& scalars, ValueId data, ValueId address);
    ValueId update(const Scalars& scalars, const Op& op, ValueId address);
    ValueId offer(const Warp& warp, u32 lane);

    const Program& program_;
    const BoundLaunch& bound_;
    const Trace& trace_;

    Lineage lineage_;
    std::vector<WarpState> warps_;
    std::unordered_map<u64, ValueId> memory_;
    std::map<std::pair<u32, ValueId>, ValueId> offers_;  ///< By the thread's rank and what it offers.
};

}  // namespace warplens::emulator
