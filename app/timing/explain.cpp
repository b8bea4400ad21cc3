#include "timing/explain.h"

#include <cmath>

namespace warplens {
namespace {

u64 two_digits(double value) {
    const double unit = std::pow(10.0, std::max(0.0, std::floor(std::log10(value)) - 1));
    return static_cast<u64>(std::round(value / unit) * unit);
}

double seconds_a_block(const SweepPoint& point) {
    return point.seconds() / static_cast<double>(point.spec.launch.grid.count());
}

/// Where blocks of several sizes take one and the same time each, and none takes less, starting them is the limit.
bool waits_for_blocks(const Sweep& sweep, const SweepPoint& point) {
    std::set<u64> sizes_alike;
    for (const SweepPoint& other : sweep.points) {
        const double ratio = other.counts() ? seconds_a_block(other) / seconds_a_block(point) : HUGE_VAL;
        if (ratio < 0.96) return false;
        if (ratio < 1.04) sizes_alike.insert(other.spec.launch.block.count());
    }
    return sizes_alike.size() >= 3;
}

bool larger_block_is_faster(const Sweep& sweep, const SweepPoint& point) {
    return std::ranges::any_of(sweep.points, [&](const SweepPoint& other) {
        return other.counts() && other.spec.launch.block.count() > point.spec.launch.block.count() &&
               other.seconds() < 0.96 * point.seconds();
    });
}

std::string size_conclusion(const Sweep& sweep) {
    const auto last = std::find_if(sweep.points.rbegin(), sweep.points.rend(), std::mem_fn(&SweepPoint::counts));
    if (!last->timing.cpu) {
        return tr("At {}, the kernel takes {}, and {} with its copies.", counted(last->x, "element"),
                  format_seconds(last->seconds()), format_seconds(last->timing.gpu->with_copies()));
    }
    const auto alone = gpu_wins_from(sweep, false, false);
    const auto copied = gpu_wins_from(sweep, true, false);
    if (!alone) return tr("One CPU core is faster than this launch at every size.");
    return tr("The kernel alone beats one CPU core from about {}.", counted(two_digits(*alone), "element")) + " " +
           (copied ? tr("With its copies, it does from about {}.", grouped(two_digits(*copied)))
                   : tr("With its copies, it never does."));
}

}  // namespace

std::string describe(const gpu::Occupancy& occupancy) {
    constexpr EnumNames<gpu::OccupancyLimit, 4> causes{
        {{gpu::OccupancyLimit::blocks, phrase("the number of blocks that an SM can hold")},
         {gpu::OccupancyLimit::warps, phrase("whole blocks having to fit")},
         {gpu::OccupancyLimit::registers, phrase("registers")},
         {gpu::OccupancyLimit::shared_memory, phrase("shared memory")}}};
    if (occupancy.warps == occupancy.most_warps) return tr("100% occupancy: all {} warps of an SM", occupancy.warps);
    return tr("{:.0f}% occupancy: {} of an SM's {} warps, limited by {}", 100 * occupancy.share(), occupancy.warps,
              occupancy.most_warps, translated(name_in(causes, occupancy.limit)));
}

std::string describe(ResultCheck result) {
    constexpr EnumNames<ResultCheck, 4> words{
        {{ResultCheck::no_findings, phrase("the emulator found no fault")},
         {ResultCheck::matches_cpu, phrase("its results equal the CPU loop's")},
         {ResultCheck::matches_first, phrase("its results equal those of your launch")},
         {ResultCheck::wrong, phrase("its results are wrong")}}};
    return translated(name_in(words, result));
}

std::string describe(CacheState cache) {
    return cache == CacheState::warm ? tr("warm L2") : tr("cold L2");
}

std::vector<std::string> facts_of(const GpuTimes& times, CacheState cache) {
    const gpu::Occupancy& occupancy = times.occupancy;
    std::vector<std::string> facts;
    if (times.kernel.is_steady() && times.share_of_copy() >= 0.01)
        facts.push_back(tr("The kernel reaches {:.0f}% of this GPU's copy speed, {} GB/s.", 100 * times.share_of_copy(),
                           grouped(static_cast<u64>(times.copy_bandwidth))));
    const Message registers = counted(occupancy.registers, "register");
    facts.push_back(occupancy.shared_bytes == 0 ? tr("{} a thread.", registers)
                                                : tr("{} a thread, {} of shared memory a block.", registers,
                                                     format_bytes(occupancy.shared_bytes)));
    facts.push_back(capitalised(describe(occupancy)) + ".");
    if (times.launch_call.runs > 0 && times.launch_call.is_steady())
        facts.push_back(
            tr("A host timer that does not synchronise shows {}.", format_seconds(times.launch_call.median)));
    facts.push_back(tr("Timed with a {}; {}.", describe(cache), describe(times.result)));
    return facts;
}

std::string name_of(const Sweep& sweep, const SweepPoint& point) {
    if (sweep.kind == SweepKind::size) return counted(point.x, "element");
    return sweep.kind == SweepKind::grid ? counted(point.x, "block") : block_words(point.spec.launch.block);
}

std::string explain(const Sweep& sweep, const SweepPoint& point) {
    if (!point.timing.gpu) return capitalised(point.timing.no_gpu_time) + ".";
    if (!point.counts()) return tr("This launch gives other results, so its time does not count.");
    const GpuTimes& times = *point.timing.gpu;
    const gpu::Occupancy& occupancy = times.occupancy;
    const LaunchConfig& launch = point.spec.launch;
    const u64 blocks = launch.grid.count();
    const u64 room = u64{occupancy.blocks} * occupancy.multiprocessors;
    if (times.kernel.median < 4e-6)
        return tr("There is so little work that this is mostly the time that any kernel takes.");
    if (times.share_of_copy() >= 0.9)
        return tr("It moves data about as fast as this GPU can copy: memory is the limit.");
    if (waits_for_blocks(sweep, point)) {
        return tr("The GPU starts one block every {}, however little is in it, and there are {}: {}.",
                  format_seconds(seconds_a_block(point)), grouped(blocks),
                  larger_block_is_faster(sweep, point) ? tr("use larger blocks, or give each thread more to do")
                                                       : tr("give each thread more to do"));
    }
    std::vector<std::string> reasons;
    if (blocks < room)
        reasons.push_back(
            tr("The grid has {}, where the GPU has room for {} at once.", counted(blocks, "block"), grouped(room)));
    if (const u32 spare = launch.block_warps() * warp_size - launch.block_threads(); spare > 0)
        reasons.push_back(tr("Each block leaves {} of its {} lanes empty.", spare, launch.block_warps() * warp_size));
    if (point.timing.sector_use.value_or(1) < 0.7)
        reasons.push_back(tr("Warps use {:.0f}% of the bytes that they fetch.", 100 * *point.timing.sector_use));
    if (occupancy.share() < 0.9) reasons.push_back(capitalised(describe(occupancy)) + ".");
    if (!reasons.empty()) return joined(reasons, " ");
    return tr(
        "The SMs are full, and no lane is empty. Any more speed must come from the kernel itself, such as from wider "
        "accesses.");
}

const SweepPoint* fastest(const Sweep& sweep) {
    const SweepPoint* best = nullptr;
    for (const SweepPoint& point : sweep.points) {
        if (point.counts() && (best == nullptr || point.seconds() < best->seconds())) best = &point;
    }
    return best;
}

std::optional<double> gpu_wins_from(const Sweep& sweep, bool with_copies, bool all_cores) {
    std::optional<double> from;
    std::optional<std::pair<double, double>> before;  // Logarithms of the size, and of the GPU's time over the CPU's.
    for (const SweepPoint& point : sweep.points) {
        const std::optional<Measurement>& cpu = all_cores ? point.timing.cpu_all_cores : point.timing.cpu;
        if (!point.counts() || !cpu) continue;
        const double size = std::log(static_cast<double>(point.x));
        const double lag = std::log((with_copies ? point.timing.gpu->with_copies() : point.seconds()) / cpu->median);
        if (lag >= 0) {
            from.reset();
        } else if (!from) {
            from = std::exp(before ? std::lerp(before->first, size, before->second / (before->second - lag)) : size);
        }
        before = {size, lag};
    }
    return from;
}

std::string conclusion(const Sweep& sweep) {
    const SweepPoint* best = fastest(sweep);
    if (best == nullptr)
        return sweep.done == 0 ? "" : tr("No launch could be timed.") + " " + explain(sweep, sweep.points.front());
    if (sweep.kind == SweepKind::size) return size_conclusion(sweep);
    const SweepPoint* worst = best;
    for (const SweepPoint& point : sweep.points) {
        if (point.counts() && point.seconds() > worst->seconds()) worst = &point;
    }
    return tr("Fastest: {}, in {}. The slowest, {}, takes {:.1f} times as long.", name_of(sweep, *best),
              format_seconds(best->seconds()), name_of(sweep, *worst), worst->seconds() / best->seconds());
}

}  // namespace warplens
