#include "model/sm/shared_costs.h"

#include <unordered_map>

#include "launch/run_result.h"

namespace warplens::model {
namespace {

/// A region, and whether it is written.
using Stream = std::pair<u32, bool>;
/// The pieces of memory that a block touches, by their addresses, each with the weight of its first touch.
using Pieces = std::unordered_map<u64, float>;

u32 piece_bytes_of(Stream stream) {
    return stream.second ? sector_bytes : burst_bytes;
}

struct Touched {
    Pieces pieces;
    Pieces pages;
};

std::map<Stream, Touched> touched_by(const BlockTrace& block, const MachineCode& code) {
    std::map<Stream, Touched> streams;
    for_requests(block, code, [&](const Request& request, float weight) {
        if (request.space != Space::global) return;
        const Stream stream{request.region, request.writes};
        Touched& touched = streams[stream];
        for (const LineUse& use : block.lines_of(request)) {
            touched.pages.try_emplace(use.line * line_bytes / page_bytes, weight);
            for (const u32 sector : Lanes{use.sectors})
                touched.pieces.try_emplace(
                    (use.line * line_bytes + u64{sector} * sector_bytes) / piece_bytes_of(stream), weight);
        }
    });
    return streams;
}

/// The lines that the blocks' requests name, for each block.
std::map<Stream, double> lines_requested(std::span<const BlockTrace> blocks, const MachineCode& code) {
    std::map<Stream, double> lines;
    for (const BlockTrace& block : blocks) {
        for_requests(block, code, [&](const Request& request, double weight) {
            if (request.space == Space::global)
                lines[{request.region, request.writes}] += weight * request.lines / static_cast<double>(blocks.size());
        });
    }
    return lines;
}

/// What the whole grid does with one stream, in bytes.
struct Traffic {
    double touched = 0;    ///< Summed over the blocks.
    double fetched = 0;    ///< Less what a block shares with a neighbour that ran shortly before it.
    double footprint = 0;  ///< Each byte once.
    double pages = 0;      ///< Opened for what is fetched.
    double span = 0;       ///< From one block's lowest address to its highest.
};

class TrafficFinder {
public:
    TrafficFinder(const BoundLaunch& bound, const MachineCode& code, const Sample& sample, const Spread& spread,
                  const Gpu& gpu)
        : grid_(bound.launch().grid) {
        for (size_t axis = 0; axis < 3; ++axis) {
            for (const BlockTrace& neighbour : sample.neighbours[axis])
                neighbours_[axis].push_back(touched_by(neighbour, code));
        }
        const std::map<Stream, Touched> middle = touched_by(sample.blocks[0], code);
        std::map<Stream, double> middle_lines = lines_requested(std::span(sample.blocks).first(1), code);

        // A neighbour along y or z may have run so long ago that L2 has lost what they share.
        double block_bytes = 0;
        for (const auto& [stream, touched] : middle)
            block_bytes += unshared(stream, touched, &Touched::pieces, 1) * piece_bytes_of(stream);
        const double recent_blocks =
            std::max(spread.resident * spread.sms(), gpu.l2_keeps_bytes / std::max(block_bytes, 1.0));
        const size_t near_axes =
            1 + (grid_.x <= recent_blocks ? 1 : 0) + (static_cast<double>(grid_.x) * grid_.y <= recent_blocks ? 1 : 0);

        for (const auto& [stream, lines] : lines_requested(sample.blocks, code)) {
            const auto size = static_cast<double>(bound.regions[stream.first].shape.bytes());
            Traffic& traffic = streams[stream];
            const auto own = middle.find(stream);
            if (own == middle.end()) {
                // Only other blocks use it, so nothing is known of what they share.
                traffic.touched = traffic.fetched = lines * static_cast<double>(spread.blocks) * line_bytes;
                traffic.footprint = std::min(size, traffic.touched);
                continue;
            }
            const Touched& touched = own->second;
            const double blocks = static_cast<double>(spread.blocks) * lines / middle_lines[stream];
            const double bytes = blocks * piece_bytes_of(stream);
            const auto [lowest, highest] = std::ranges::minmax_element(touched.pieces, {}, &Pieces::value_type::first);
            traffic = {.touched = bytes * unshared(stream, touched, &Touched::pieces, 0),
                       .fetched = bytes * unshared(stream, touched, &Touched::pieces, near_axes),
                       .footprint = std::min(size, bytes * unshared(stream, touched, &Touched::pieces, 3)),
                       .pages = blocks * unshared(stream, touched, &Touched::pages, near_axes),
                       .span = std::min(size, static_cast<double>(highest->first - lowest->first + 1) *
                                                  piece_bytes_of(stream) * highest->second)};
        }
    }

    std::map<Stream, Traffic> streams;

private:
    /// The share of a block's pieces that the block before it along that axis has not touched. The others are counted
    /// once for the whole axis.
    [[nodiscard]] double new_share(Stream stream, const Touched& middle, Pieces Touched::* kind, size_t axis) const {
        double all = 0;
        double fresh = 0;
        const Touched* later = &middle;
        for (const std::map<Stream, Touched>& neighbour : neighbours_[axis]) {
            const auto earlier = neighbour.find(stream);
            if (earlier == neighbour.end()) break;
            for (const auto& [address, weight] : later->*kind) {
                all += weight;
                fresh += (earlier->second.*kind).contains(address) ? double{weight} / grid_[axis] : weight;
            }
            later = &earlier->second;
        }
        return all > 0 ? fresh / all : 1;
    }

    /// Counts what the middle block touches, less what it shares along the first so many axes.
    [[nodiscard]] double unshared(Stream stream, const Touched& middle, Pieces Touched::* kind, size_t axes) const {
        double count = 0;
        for (const auto& [address, weight] : middle.*kind) count += weight;
        for (size_t axis = 0; axis < axes; ++axis) count *= new_share(stream, middle, kind, axis);
        return count;
    }

    Dim3 grid_;
    std::array<std::vector<std::map<Stream, Touched>>, 3> neighbours_;
};

void add_dram_costs(const std::map<Stream, Traffic>& streams, const Gpu& gpu, bool is_cold, SharedCosts& costs) {
    std::map<u32, double> footprints;
    std::map<u32, double> spans;  // Of the arrays that blocks far apart come back to.
    for (const auto& [stream, traffic] : streams) {
        costs.footprint_bytes += traffic.footprint;
        footprints[stream.first] = std::max(footprints[stream.first], traffic.footprint);
        if (traffic.fetched > 1.5 * traffic.footprint)
            spans[stream.first] = std::max(spans[stream.first], traffic.span);
    }
    const auto total = [](const std::map<u32, double>& sizes) {
        double sum = 0;
        for (const auto& [region, bytes] : sizes) sum += bytes;
        return sum;
    };
    const double lost = std::clamp(
        (total(footprints) - gpu.l2_keeps_bytes) / std::max(gpu.l2_loses_bytes - gpu.l2_keeps_bytes, 1.0), 0.0, 1.0);
    // Data that every SM reads is in both halves of L2, so there is room for half as much.
    const double lost_between_uses = std::clamp(1 - gpu.l2_loses_bytes / 2 / std::max(total(spans), 1.0), 0.0, 1.0);
    for (const auto& [stream, traffic] : streams) {
        if (traffic.touched <= 0) continue;
        const bool writes = stream.second;
        const double missed = traffic.footprint * (is_cold && !writes ? 1 : lost) +
                              std::max(traffic.fetched - traffic.footprint, 0.0) * lost_between_uses;
        const double seconds = std::max(missed / (writes ? gpu.dram_write_bytes : gpu.dram_read_bytes),
                                        missed / traffic.fetched * traffic.pages / gpu.dram_pages);
        costs.dram[stream.first][writes ? 1 : 0] = {missed / traffic.touched,
                                                    seconds / traffic.touched * piece_bytes_of(stream)};
    }
}

/// The time that the grid's updates of the busiest place take, where a place has 2^`size_bits` bytes. Half of the
/// sample chooses that place and the other half counts, so that a place which one block keeps to itself is not
/// multiplied.
template <class Seconds>
double busiest_place(const Sample& sample, const Spread& spread, u32 size_bits, Seconds seconds_for) {
    std::unordered_map<u64, std::array<double, 2>> places;
    for (size_t index = 0; index < sample.blocks.size(); ++index) {
        for (const Update& update : sample.blocks[index].updates)
            places[update.address >> size_bits][index % 2] += update.weight * seconds_for(update);
    }
    std::array<double, 2> chosen{};
    double seen = 0;
    for (const auto& [place, halves] : places) {
        chosen = std::max(chosen, halves);
        seen = std::max(seen, halves[0] + halves[1]);
    }
    return std::max(seen, chosen[1] * static_cast<double>(spread.blocks) /
                              static_cast<double>(std::max<size_t>(sample.blocks.size() / 2, 1)));
}

double update_seconds(const Sample& sample, const Spread& spread, const Gpu& gpu) {
    double passes = 0;
    for (const BlockTrace& block : sample.blocks) {
        for (const Update& update : block.updates) passes += update.is_new_pass ? update.weight : 0;
    }
    if (passes == 0) return 0;
    passes *= static_cast<double>(spread.blocks) / static_cast<double>(sample.blocks.size());
    double seconds = busiest_place(sample, spread, 0, [&](const Update& update) {
        // Only one swap of an address can succeed in the time that its new value takes to reach a warp and come back.
        if (update.is_retry) return gpu.l2_latencies.back() / gpu.clock_hz;
        return update.is_slow ? gpu.atomic_float_seconds : gpu.atomic_int_seconds;
    });
    u32 size_bits = std::countr_zero(line_bytes);
    for (const double each : gpu.atomic_crowd_seconds) {
        seconds = std::max(seconds, busiest_place(sample, spread, size_bits,
                                                  [&](const Update& update) { return update.is_new_pass ? each : 0; }));
        size_bits = std::min(size_bits + 1, 63U);
    }
    return seconds / passes;
}

}  // namespace

SharedCosts shared_costs(const BoundLaunch& bound, const MachineCode& code, const Sample& sample, const Spread& spread,
                         const Gpu& gpu, bool is_cold) {
    SharedCosts costs{.dram = std::vector<std::array<DramCost, 2>>(bound.regions.size()),
                      .update_seconds = update_seconds(sample, spread, gpu)};
    add_dram_costs(TrafficFinder(bound, code, sample, spread, gpu).streams, gpu, is_cold, costs);
    return costs;
}

}  // namespace warplens::model
