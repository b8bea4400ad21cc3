#include "timing/block_schedule.h"

#include <queue>

namespace warplens {
namespace {

/// Empty unless each of the buffers has an i64 for each block.
std::vector<ScheduledBlock> read_notes(const BoundLaunch& bound, const ScheduleBuffers& names,
                                       const std::function<const Bytes&(size_t)>& values) {
    constexpr u32 most_sms = 1024;
    const u64 count = bound.launch().grid.count();
    const auto notes = [&](const std::string& name) {
        const std::optional<size_t> buffer = bound.buffer_named(name);
        return buffer && values(*buffer).size() == count * sizeof(i64) ? values(*buffer).as<i64>()
                                                                       : std::span<const i64>();
    };
    const std::span<const i64> sms = notes(names.sm);
    const std::span<const i64> starts = notes(names.start);
    const std::span<const i64> ends = notes(names.end);
    if (sms.empty() || starts.empty() || ends.empty()) return {};

    // Unsigned, since an edited kernel may note anything.
    const auto first = static_cast<u64>(std::ranges::min(starts));
    const auto microseconds = [&](i64 clock) { return static_cast<double>(static_cast<u64>(clock) - first) / 1e3; };
    std::vector<ScheduledBlock> blocks;
    for (u64 block = 0; block < count; ++block) {
        const double start = microseconds(starts[block]);
        blocks.push_back({static_cast<u32>(sms[block]) % most_sms, start, std::max(start, microseconds(ends[block]))});
    }
    return blocks;
}

/// Gives each block in turn the place that is free first, and keeps its length.
void deal_out(BlockSchedule& schedule) {
    using Place = std::pair<double, u32>;
    std::priority_queue<Place, std::vector<Place>, std::greater<>> free_from;
    for (u32 place = 0; place < std::max(schedule.occupancy.blocks, 1U) * schedule.multiprocessors; ++place)
        free_from.emplace(0, place);
    for (ScheduledBlock& block : schedule.blocks) {
        const auto [start, place] = free_from.top();
        free_from.pop();
        block = {place % schedule.multiprocessors, start, start + block.end - block.start};
        free_from.emplace(block.end, place);
    }
}

}  // namespace

const gpu::Device& device_to_describe(const Launcher& launcher, const model::Gpu& chosen) {
    return launcher.has_gpu() ? launcher.device() : chosen.device;
}

std::optional<BlockSchedule> find_block_schedule(Profiler& profiler, const LaunchSpec& spec,
                                                 const ScheduleBuffers& buffers, const model::Gpu& chosen,
                                                 const std::stop_token& stop) {
    constexpr u32 few_registers = 32;
    Launcher& launcher = profiler.launcher();
    const gpu::Device& device = device_to_describe(launcher, chosen);
    const auto launch = launcher.bind(spec);
    const BoundLaunch& bound = *launch;
    if (bound.refusal) return std::nullopt;
    const RunResult checked = launcher.run(launch, {.goal = Goal::checks, .stop = stop});
    TimingSeries series;
    const Timing timing = profiler.time(spec, checked.report, {.kernel_only = true}, series, stop);
    BlockSchedule schedule{.multiprocessors = device.multiprocessors, .is_real = timing.gpu.has_value()};
    schedule.blocks = read_notes(bound, buffers, [&](size_t buffer) -> const Bytes& {
        return timing.gpu ? series.expected[buffer] : checked.maps.values(buffer);
    });
    if (schedule.blocks.empty()) return std::nullopt;
    if (timing.gpu) {
        schedule.occupancy = timing.gpu->occupancy;
        schedule.origin = tr("Real SMs and times, on the {}", device.name);
    } else {
        schedule.occupancy =
            gpu::occupancy_of(device, bound.launch().block_threads(), few_registers, bound.shared_bytes);
        schedule.origin = tr("A model of an {}: {}", device.name, timing.no_gpu_time);
        deal_out(schedule);
    }
    return schedule;
}

Message summarise(const BlockSchedule& schedule) {
    const gpu::Occupancy& fit = schedule.occupancy;
    const u64 blocks = schedule.blocks.size();
    const u64 waves = divide_up(blocks, std::max<u64>(u64{fit.blocks} * fit.multiprocessors, 1));
    return tr("{} on {} SMs, which hold {} each at a time: {}.", counted(blocks, "block"), fit.multiprocessors,
              fit.blocks, counted(waves, "wave"));
}

}  // namespace warplens
