#pragma once

#include <array>
#include <span>

#include "core/launch_config.h"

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
    bool only_copied = false;  ///< The kernel moves the loaded value elsewhere, and computes nothing from it.
    Mask stray = 0;
    Mask misaligned = 0;
    u32 site = 0;             ///< Which instruction it is.
    Mask follows = 0;         ///< The lanes whose bytes start where those of the lane before end.
    bool is_uniform = false;  ///< All lanes have one offset.
    alignas(64) std::array<i64, warp_size> offset{};
    std::array<std::array<u8, max_access_bytes>, warp_size> data{};  ///< See Observer::needs_data.

    [[nodiscard]] Mask valid() const { return at.lanes & ~stray & ~misaligned; }
};

enum class StopCause : u8 { assertion, trap, step_limit, recursion };

/// What the emulator tells the analyses. Each core runs its blocks one after another, in rising order.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void block_started(u32 /*block*/) {}
    virtual void block_ended() {}
    /// An observer that needs what was read or stored hears of an access after it. The others hear of it before.
    [[nodiscard]] virtual bool needs_data() const { return false; }
    virtual void accessed(const Access& /*access*/) {}
    virtual void barrier_reached(const WarpAt& /*at*/, u32 /*barrier*/) {}
    /// Every thread that is still running has reached some barrier, and all go on.
    virtual void barrier_released() {}
    virtual void warp_synced(const WarpAt& /*at*/) {}
    /// A warp-level call names lanes that wait elsewhere and can never join it.
    virtual void warp_stuck(const WarpAt& /*at*/, const WarpAt& /*absent*/) {}
    virtual void fenced(const WarpAt& /*at*/) {}
    virtual void exited(const WarpAt& /*at*/) {}
    virtual void stopped(const WarpAt& /*at*/, StopCause /*cause*/, std::string_view /*detail*/) {}
    virtual void printed(ThreadId /*thread*/, std::string_view /*text*/) {}
    /// The lanes compute with a variable that has been given no value.
    virtual void used_unset(const WarpAt& /*at*/, u32 /*variable*/) {}
    /// Sent for the position variables, and in a detailed run for all.
    virtual void assigned(const WarpAt& /*at*/, u32 /*variable*/, const Row& /*values*/) {}
    /// Sent in a detailed run only.
    virtual void line_entered(const WarpAt& /*at*/) {}
    virtual void decided(const WarpAt& /*at*/, Mask /*found_true*/) {}
};

}  // namespace warplens
