#include "timing/explain.h"

#include "model/wording.h"

#include <cmath>

namespace warplens {
namespace {

u64 rough_size(double elements) {
    return static_cast<u64>(model::two_digits(elements));
}

std::string size_conclusion(const Sweep& sweep) {
    const auto last = std::find_if(sweep.points.rbegin(), sweep.points.rend(), std::mem_fn(&SweepPoint::counts));
    if (!last->timing.cpu) {
        return tr("At {}, the kernel takes {}, and {} with its copies.", counted(last->x, "element"),
                  last->time().text(), last->with_copies().text());
    }
    const auto alone = gpu_wins_from(sweep, false, false);
    const auto copied = gpu_wins_from(sweep, true, false);
    if (!alone) return tr("One CPU core is faster than this launch at every size.");
    return tr("The kernel alone beats one CPU core from about {}.", counted(rough_size(*alone), "element")) + " " +
           (copied ? tr("With its copies, it does from about {}.", grouped(rough_size(*copied)))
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

std::vector<std::string> facts_of(const gpu::Occupancy& occupancy) {
    const Message registers = counted(occupancy.registers, "register");
    return {occupancy.shared_bytes == 0
                ? tr("{} a thread.", registers)
                : tr("{} a thread, {} of shared memory a block.", registers, format_bytes(occupancy.shared_bytes)),
            capitalised(describe(occupancy)) + "."};
}

double peak_operations(const model::Estimate& estimate) {
    const bool uses_doubles = estimate.counts.double_operations > estimate.counts.operations / 2;
    return estimate.gpu->peak_flops(uses_doubles ? model::Unit::fp64 : model::Unit::fp32);
}

Message arithmetic_reached(const model::EstimatePtr& estimate, double seconds) {
    if (!estimate || estimate->counts.float_operations < estimate->counts.operations / 2) return {};
    const double rate = estimate->counts.float_operations / seconds;
    const double share = rate / peak_operations(*estimate);
    if (share < 0.01 || share <= estimate->footprint_bytes / seconds / estimate->gpu->copy_bytes()) return {};
    return tr("{}, {:.0f}% of this GPU's peak", model::rough_rate(rate, "FLOP/s"), 100 * share);
}

Message plain_comparison(const TimedLaunch& timed) {
    const std::optional<Seconds> kernel = timed.kernel_time();
    if (!kernel) return {};
    const model::EstimatePtr& estimate = timed.timing.estimate;
    const double copies = timed.gpu() ? timed.gpu()->copy_in.median + timed.gpu()->copy_out.median
                                      : estimate->copy_in.seconds + estimate->copy_out.seconds;
    const auto times = [](double ratio) {
        return ratio < 10 ? fmt::format("{:.1f}", ratio) : grouped(rough_size(ratio));
    };
    if (!timed.timing.cpu || !timed.timing.cpu->is_steady() || timed.timing.cpu->median <= 0) {
        return copies > kernel->value ? tr("Copying the data in and out takes {} times as long as the kernel.",
                                           times(copies / kernel->value))
                                      : tr("The kernel takes longer than copying its data in and out.");
    }
    const double cpu = timed.timing.cpu->median;
    if (cpu <= kernel->value) return tr("At this size, a plain loop on the CPU is faster than the kernel.");
    if (cpu <= kernel->value + copies)
        return tr(
            "The kernel is {} times as fast as a plain loop on the CPU, but copying the data costs more than that "
            "saves.",
            times(cpu / kernel->value));
    return tr("Even with its copies, the GPU is {} times as fast as a plain loop on the CPU.",
              times(cpu / (kernel->value + copies)));
}

std::vector<std::string> facts_of(const GpuTimes& times, const Timing& timing) {
    std::vector<std::string> facts;
    const Message arithmetic = arithmetic_reached(timing.estimate, times.kernel.median);
    if (times.kernel.is_steady() && !arithmetic.empty()) facts.push_back(tr("The kernel reaches {}.", arithmetic));
    if (times.kernel.is_steady() && arithmetic.empty() && times.share_of_copy() >= 0.01)
        facts.push_back(tr("The kernel reaches {:.0f}% of this GPU's copy speed, {} GB/s.", 100 * times.share_of_copy(),
                           grouped(static_cast<u64>(times.copy_bandwidth))));
    std::ranges::copy(facts_of(times.occupancy), std::back_inserter(facts));
    if (times.launch_call.runs > 0 && times.launch_call.is_steady())
        facts.push_back(
            tr("A host timer that does not synchronise shows {}.", format_seconds(times.launch_call.median)));
    facts.push_back(tr("Timed with a {}; {}.", describe(timing.cache), describe(times.result)));
    return facts;
}

std::string name_of(const Sweep& sweep, const SweepPoint& point) {
    if (sweep.kind == SweepKind::size) return counted(point.x, "element");
    return sweep.kind == SweepKind::grid ? counted(point.x, "block") : block_words(point.spec.launch.block);
}

std::string explain(const SweepPoint& point) {
    if (!point.counts()) return capitalised(point.fault) + ".";
    return point.timing.estimate ? model::explain(*point.timing.estimate) : Message();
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
        const double lag = std::log((with_copies ? point.with_copies().value : point.seconds()) / cpu->median);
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
        return sweep.done == 0 ? "" : tr("No launch could be timed.") + " " + explain(sweep.points.front());
    if (sweep.kind == SweepKind::size) return size_conclusion(sweep);
    const SweepPoint* worst = best;
    for (const SweepPoint& point : sweep.points) {
        if (point.counts() && point.seconds() > worst->seconds()) worst = &point;
    }
    return tr("Fastest: {}, in {}. The slowest, {}, takes {:.1f} times as long.", name_of(sweep, *best),
              best->time().text(), name_of(sweep, *worst), worst->seconds() / best->seconds());
}

}  // namespace warplens
