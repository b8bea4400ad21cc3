#pragma once

#include <array>
#include <span>

#include "core/region.h"

namespace warplens {

/// One value for each lane of a warp.
struct alignas(64) Row : std::array<u64, warp_size> {};

/// Some lanes of a warp of the running block, at a line of the learner's source.
struct WarpAt {
    ThreadId lane_zero = 0;
    u32 warp = 0;
    Mask lanes = 0;
    int line = 0;

    [[nodiscard]] ThreadId first_thread() const { return lane_zero + first_lane(lanes); }
};

/// An atomic_read is a relaxed load, or the plain read that seeds an atomicCAS loop. Atomics do not race with it.
enum class AccessKind : u8 { read, write, atomic, atomic_read };

constexpr bool reads(AccessKind kind) {
    return kind != AccessKind::write;
}
constexpr bool writes(AccessKind kind) {
    return kind == AccessKind::write || kind == AccessKind::atomic;
}

constexpr u32 max_access_bytes = 16;

/// One memory instruction, for the lanes that address one region. A bad access is dropped: its read gives 0.
struct Access {
    WarpAt at;
    AccessKind kind = AccessKind::read;
    u32 region = 0;
    u32 bytes = 0;
    u32 component_bytes = 0;
    bool is_block_scope = false;     ///< An atomic that is one only among the threads of its block.
    bool result_used = false;        ///< An atomic whose old value the kernel looks at.
    bool starts_heap_block = false;  ///< This and the next are as in ptx::Instruction.
    u8 extern_array = 0;
    bool polls = false;        ///< A volatile or ordered access, which may be waiting for another thread.
    bool is_deferred = false;  ///< An atomic that is carried out later. It has no data.
    bool changed = false;      ///< After the access: it may have left another value than it found.
    Mask stray = 0;
    Mask misaligned = 0;
    std::array<Mask, 4>
        unset{};              ///< After the access: for each component, the lanes that read what nothing has written.
    u32 site = 0;             ///< Which instruction it is.
    Mask follows = 0;         ///< The lanes whose bytes start where those of the lane before end.
    Mask repeats = 0;         ///< The lanes that have the offset of the lane before.
    bool is_uniform = false;  ///< All lanes have one offset.
    u64 pattern = 0;          ///< Two accesses with one number have the same lanes, at the same distances.
    alignas(64) std::array<i64, warp_size> offset{};
    std::array<std::array<u8, max_access_bytes>, warp_size> data{};  ///< See Observer::needs_data.

    [[nodiscard]] Mask valid() const { return at.lanes & ~stray & ~misaligned; }
};

/// With `step_limit` a loop has used up its budget. With `endless` it is known never to end.
enum class StopCause : u8 { assertion, trap, step_limit, recursion, endless };

/// Where an undefined value arose.
struct Undefined {
    /// The last three are shuffles, by what is wrong with the lane that they read.
    enum class Cause : u8 { variable, memory, exited_lane, missing_lane, unnamed_lane };

    Cause cause = Cause::variable;
    int line = 0;
    u32 region = 0;
    std::optional<u32> variable;

    auto operator<=>(const Undefined&) const = default;
};

/// What makes an undefined value matter. Until then it may be copied and computed with.
enum class Use : u8 { branch, address, result, print };

/// Integer arithmetic whose result is not the one meant.
enum class IntegerFault : u8 { division_by_zero, wrapped_product };

/// Where in the flat kernel a line is entered.
struct CodePlace {
    u32 instruction = 0;
    u32 call_depth = 0;
    bool starts_round = false;  ///< It is the step of a `for`, such as `k++`.
};

/// Blocks of a few threads may be packed `pack` to a warp, which the observers then take for the first of them.
/// This gives the threads in such a pack, or with a `pack` of 1 those in the block.
inline u32 threads_in_pack(const LaunchConfig& launch, u32 block, u32 pack) {
    return pack == 1 ? launch.block_threads()
                     : static_cast<u32>(std::min<u64>(pack, launch.grid.count() - block)) * launch.block_threads();
}

/// What the emulator tells the analyses. Each core runs its blocks one after another, in rising order.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void block_started(u32 /*block*/) {}
    virtual void block_ended() {}
    /// An observer that needs what was read or stored hears of an access after it. The others hear of it before.
    [[nodiscard]] virtual bool needs_data() const { return false; }
    /// Whether it is told of accesses to that region.
    [[nodiscard]] virtual bool watches(const Region& /*region*/) const { return true; }
    virtual void accessed(const Access& /*access*/) {}
    virtual void barrier_reached(const WarpAt& /*at*/, u32 /*barrier*/) {}
    /// Every thread that is still running has reached some barrier, and all go on.
    virtual void barrier_released() {}
    virtual void warp_synced(const WarpAt& /*at*/) {}
    /// A warp-level call names lanes that wait elsewhere and can never join it.
    virtual void warp_stuck(const WarpAt& /*at*/, const WarpAt& /*absent*/) {}
    /// The lanes make a warp-level call with a mask that leaves them out.
    virtual void outside_mask(const WarpAt& /*at*/, Mask /*named*/) {}
    virtual void fenced(const WarpAt& /*at*/) {}
    virtual void exited(const WarpAt& /*at*/) {}
    virtual void stopped(const WarpAt& /*at*/, StopCause /*cause*/, std::string_view /*detail*/) {}
    virtual void printed(ThreadId /*thread*/, std::string_view /*text*/) {}
    /// A printf has a format that a GPU does not know.
    virtual void misprinted(int /*line*/, std::string_view /*format*/) {}
    virtual void used_undefined(const WarpAt& /*at*/, const Undefined& /*value*/, Use /*use*/) {}
    /// Those lanes leave an undefined value in global memory, in one component of the access.
    virtual void stored_undefined(const Access& /*access*/, u32 /*component*/, Mask /*lanes*/) {}
    /// The operands are those of the first of the lanes.
    virtual void miscomputed(const WarpAt& /*at*/, IntegerFault /*fault*/, i64 /*left*/, i64 /*right*/) {}

    /// Sent for the position variables, and in a detailed run for all.
    virtual void assigned(const WarpAt& /*at*/, u32 /*variable*/, const Row& /*values*/) {}
    /// Sent in a detailed run only.
    virtual void line_entered(const WarpAt& /*at*/, CodePlace /*place*/) {}
    virtual void decided(const WarpAt& /*at*/, Mask /*found_true*/) {}
    /// Sent in a run to a stop only, for each instruction of the source's that compares.
    virtual void tested(const WarpAt& /*at*/, u32 /*instruction*/, Mask /*found_true*/) {}
};

}  // namespace warplens
