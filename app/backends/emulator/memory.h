#pragma once

#include "analysis/maps/map_recorder.h"
#include "backends/emulator/address_pattern.h"
#include "backends/emulator/decode/program.h"

namespace warplens::emulator {

/// A launch's global and constant memory, by region, as it is before the first block runs.
/// With `shares_inputs`, what seems to be only read is not copied, and so must not be written.
std::vector<Bytes> initial_memory(const BoundLaunch& bound, bool shares_inputs = false);

/// A load of a counted loop, whose lanes all move on by the same bytes in each round. Its bounds are then tested once
/// for many rounds, and its indices need not be computed.
struct StridedLoad {
    AddressPattern pattern;
    u32 region = 0;
    u64 pointer = 0;  ///< The first lane's in the latest round, without the op's offset.
    i64 stride = 0;
    bool is_regular = true;  ///< Its lanes have lain in the pattern in each round that was watched.
    u8* next = nullptr;
};

/// Memory as one block sees it: the launch's, its own shared memory, and each of its threads' local memory.
class Memory {
public:
    Memory(const BoundLaunch& bound, std::vector<Bytes>& global);

    void start_block();

    /// Describes what `op` will do for those of `lanes` that address the same region as the first.
    /// Access::site must be set.
    void locate(const Op& op, const Row* registers, const WarpAt& lanes, Access& access);
    /// Carries that out. With `keeps_data`, it fills in Access::data.
    void perform(const Op& op, Row* registers, Access& access, bool keeps_data);

    /// Both in one step, where `usage` is the only observer. False, with nothing done, unless it is a plain load or
    /// store with no fault, whose lanes lie as they did last time.
    bool try_quickly(const Op& op, u32 site, Row* registers, u32 warp, Mask lanes, UsageRecorder& usage) {
        Recent& recent = recent_[site % recent_sites];
        if (op.width != 1 || op.polls || recent.pattern.lanes != lanes || recent.pattern.bytes != size_of(op.type))
            return false;
        // Each thread's local memory lies apart from its neighbour's, whatever their addresses.
        return recent.pattern.is_two_halves && op.access == AccessKind::read &&
                       places_[recent.region].thread_stride == 0
                   ? try_loading_halves(op, recent, registers, warp, usage)
                   : try_moving_runs(op, recent, registers, warp, usage);
    }

    /// Starts from where that site's lanes lay last.
    [[nodiscard]] StridedLoad strided_load_at(u32 site) const {
        return {recent_[site % recent_sites].pattern, recent_[site % recent_sites].region};
    }
    /// Call before the load itself, in two rounds running.
    static void watch_stride(const Op& op, const Row* registers, Mask lanes, StridedLoad& load);
    /// Whether so many more rounds have no fault, and can be told to `usage` at once.
    bool allows_rounds(const Op& op, const StridedLoad& load, u64 rounds, u32 warp, UsageRecorder& usage) const;
    /// Tells it of them. `load_next` must then make each.
    void begin_rounds(const Op& op, StridedLoad& load, u64 rounds, u32 warp, UsageRecorder& usage) const;
    static void load_next(const Op& op, StridedLoad& load, Row* registers);

    /// These tell `maps` of the load that `try_quickly` has just made, and of the rounds that have just begun.
    void record_load(u32 site, ThreadId lane_zero, MapRecorder& maps);
    void record_rounds(const StridedLoad& load, u64 rounds, ThreadId lane_zero, MapRecorder& maps) const;

    [[nodiscard]] u32 recent_region(u32 site) const { return recent_[site % recent_sites].region; }
    [[nodiscard]] u8* start_of(u32 region) const { return places_[region].start; }
    /// Null when the bytes are not all inside one region. `rank` is the thread's index in its block.
    [[nodiscard]] const u8* find(u64 address, u64 bytes, u32 rank) const;
    [[nodiscard]] std::string string_at(u64 address, u32 rank) const;

private:
    struct Place {
        u8* start = nullptr;
        u64 bytes = 0;
        u64 address = 0;
        u64 thread_stride = 0;
        u64 arena_offset = 0;
        bool writable = false;
    };

    /// What the instructions with one remainder of their site did last.
    struct Recent {
        AddressPattern pattern;
        u32 region = 0;
        u64 last_offset = 0;
    };
    static constexpr u32 recent_sites = 32;

    bool try_moving_runs(const Op& op, Recent& recent, Row* registers, u32 warp, UsageRecorder& usage);
    /// Does the same for the commonest loads, in far fewer steps.
    bool try_loading_halves(const Op& op, Recent& recent, Row* registers, u32 warp, UsageRecorder& usage);
    void locate_faults(const Op& op, const Row& pointers, bool forbidden, Access& access) const;

    const BoundLaunch& bound_;

    Bytes shared_;
    Bytes local_;
    std::vector<Place> places_;
    std::vector<Recent> recent_{recent_sites};
    u64 patterns_seen_ = 0;
    Row worked_out_{};  ///< The pointers of an access that has only indices.
};

struct Printed {
    std::string text;
    u32 arguments = 0;           ///< What a device printf returns.
    u64 bytes = 0;               ///< That its arguments take.
    std::string unknown_format;  ///< Such as %zu.
};

/// Formats a device printf from memory. `arguments` points at its values, each aligned to its own size.
Printed device_printf(const Memory& memory, u64 format, u64 arguments, u32 rank);

}  // namespace warplens::emulator
