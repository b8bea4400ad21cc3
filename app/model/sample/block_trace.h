#pragma once

#include "core/region.h"

namespace warplens::model {

/// One cache line of a request to any memory but shared. Its four sectors have a bit each.
/// Of an atomic that swaps in shared memory: one word, with its offset as `line` and its lanes as `updates`.
struct LineUse {
    u64 line = 0;  ///< Its address, in lines.
    u8 sectors = 0;
    u8 whole_sectors = 0;  ///< Those of which the request uses every byte.
    u8 updates = 0;        ///< Of an atomic: the passes that L2 makes over them.
};

/// One warp's load, store or atomic.
struct Request {
    u32 first_line = 0;  ///< In BlockTrace::lines.
    u16 region = 0;
    Space space = Space::nowhere;  ///< Nowhere if no lane took part.
    u8 lines = 0;
    u8 wavefronts = 0;         ///< The passes over the banks of shared memory or L1.
    u8 fewest_wavefronts = 0;  ///< The same with no bank conflicts.
    u8 fewest_sectors = 0;     ///< That could hold its bytes.
    u8 lookups = 0;            ///< The most lines that fall to one of L1's four tables of tags.
    u8 retries = 0;            ///< Of an atomic that swaps: the most lanes that have one address.
    bool writes = false;
    bool skips_l1 = false;
};

/// Some lanes of a warp go through a passage.
struct Visit {
    u32 passage = 0;
    u32 first_request = 0;
    float weight = 1;  ///< How many like it it stands for, where rounds of a long loop were skipped.
    /// These are summed over the passage's pieces, of which those under a predicate may have fewer lanes.
    u32 instructions = 0;
    u32 lane_instructions = 0;
    u32 operations = 0;
    u32 float_operations = 0;
    u32 double_operations = 0;
    u32 least_cycles = 0;  ///< That it lasts, where it reads a clock or sleeps.
    u32 least_nanoseconds = 0;
    int thinnest_line = 0;  ///< Of the last piece that had fewer lanes than the warp.
};

struct WarpTrace {
    u32 lanes = 0;      ///< That exist.
    Mask swapping = 0;  ///< The lanes of its latest compare-and-swap.
    std::vector<Visit> visits;
    std::vector<Request> requests;
};

/// An atomic's update of one word of global memory.
struct Update {
    u64 address = 0;
    u32 warp = 0;
    u32 visit = 0;
    float weight = 1;
    bool is_slow = false;      ///< See Site.
    bool is_new_pass = false;  ///< It does not go along with an update of a neighbouring word.
    bool is_retry = false;  ///< A warp tries a compare-and-swap again, since one lane's swap has spoiled the others'.
};

/// What the warps of one block did.
struct BlockTrace {
    std::vector<WarpTrace> warps;
    std::vector<LineUse> lines;
    std::vector<Update> updates;
    u64 steps = 0;            ///< As recorded.
    double work = 0;          ///< The same, with their weights.
    double longest_warp = 0;  ///< The work of the warp that has most.

    [[nodiscard]] std::span<const LineUse> lines_of(const Request& request) const {
        return std::span(lines).subspan(request.first_line, request.lines);
    }
};

}  // namespace warplens::model
