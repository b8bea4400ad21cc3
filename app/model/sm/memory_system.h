#pragma once

#include <deque>

#include "model/sm/server.h"
#include "model/sm/shared_costs.h"

namespace warplens::model {

/// A change to the kernel whose gain the model can tell from the same sample.
enum class Remedy : u8 { none, coalescing, no_bank_conflicts, no_divergence, no_doubles, fewer_atomics };

/// All that one simulation is about.
struct Setting {
    const Gpu& gpu;
    const MachineCode& code;
    const SharedCosts& costs;
    Spread spread;
    double shared_bytes = 0;  ///< Of all the resident blocks.
    Remedy remedy = Remedy::none;
    /// Without queues no warp is in another's way, which leaves the time that latency alone would take.
    bool has_queues = true;
};

/// The way from an SM's load and store unit through L1 to its share of L2 and DRAM.
class MemorySystem {
public:
    explicit MemorySystem(const Setting& setting);

    struct Reply {
        double accepted = 0;  ///< When the warp can go on.
        double ready = 0;     ///< When it has the data.
    };
    /// `skipped_lines` gains the lines that the skipped rounds of a loop would have brought in. See `evict`.
    Reply request(Unit unit, const Request& request, std::span<const LineUse> lines, double now, double weight,
                  double& skipped_lines);
    Reply shuffle(double now, double weight);
    /// Saves or restores one register of a warp. Returns when the warp can go on.
    double spill(Unit unit, double now, double weight);
    /// Ages the caches' contents, when a warp leaves such a loop.
    void evict(double lines) { lines_brought_ += lines; }

    /// When the last store has arrived.
    [[nodiscard]] double drained_at() const;

    Server l1;
    Server constant_cache;
    Server port;  ///< From L2 to this SM.
    Server l2;
    Server dram;
    Server atomics;

private:
    /// A cache keeps a line until as many others have come in as it has room for.
    struct Line {
        u64 number = 0;
        double used_at = 0;  ///< In `lines_brought_`.
        double ready = 0;
        u8 in_l1 = 0;  ///< Sectors, as are the next two.
        u8 read = 0;   ///< This SM has had them from L2, or sent them there.
        u8 written = 0;
    };

    Line& find_line(u64 number, double weight, double& skipped_lines);
    /// These return when the line is there.
    double load(const Request& request, const LineUse& use, Line& line, double now, double weight);
    double store(const Request& request, const LineUse& use, Line& line, double now, double weight);
    double update(const Request& request, const LineUse& use, Line& line, double now, double weight);
    Reply load_constants(const Request& request, std::span<const LineUse> lines, double now, double weight);
    /// Returns the cycles that the job waits.
    double use_dram(double now, double seconds, double weight);
    [[nodiscard]] double sectors_in(u8 sectors) const { return std::popcount(sectors) * share_; }

    const Setting& setting_;
    const Gpu& gpu_;
    double cycles_a_second_;  ///< Of this SM's wait for a second of something that all SMs share.
    double l1_lines_;
    double l2_lines_;
    std::vector<Line> lines_;  ///< A hash table.
    double lines_brought_ = 0;
    std::deque<u64> constants_;  ///< The lines in the cache for constants, oldest first.
    double share_ = 1;           ///< Of the present request's sectors, those that would be left if it were coalesced.
    double dram_load_ = 0;       ///< The share of the recent past in which DRAM was busy.
    double dram_load_at_ = 0;
};

}  // namespace warplens::model
