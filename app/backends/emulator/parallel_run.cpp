#include "backends/emulator/parallel_run.h"

#include <thread>

#include "analysis/checks/barrier_check.h"
#include "analysis/checks/traffic.h"
#include "analysis/maps/map_recorder.h"
#include "analysis/prechecks/global_precheck.h"
#include "analysis/prechecks/shared_precheck.h"
#include "backends/emulator/machine.h"
#include "compiler/kernel_cache.h"

namespace warplens::emulator {
namespace {

/// What one core observes by itself.
struct Core {
    Core(const BoundLaunch& bound, MapBuilder& builder)
        : recorder(bound, builder), precheck(bound), barriers(bound), traffic(bound, report) {}

    CheckReport report;
    MapRecorder recorder;
    SharedPrecheck precheck;
    BarrierCheck barriers;
    TrafficCounter traffic;
    bool gave_up = false;
};

u64 cores_for(const LaunchConfig& launch, const RunControl& control) {
    constexpr u64 warps_worth_a_core = 32;
    if (control.cores > 0) return std::min<u64>(control.cores, launch.grid.count());
    const u64 useful = std::min(launch.grid.count(), launch.grid.count() * launch.block_warps() / warps_worth_a_core);
    return std::clamp<u64>(useful, 1, std::max(1U, std::thread::hardware_concurrency()));
}

}  // namespace

std::optional<RunResult> parallel_run(const BoundLaunch& bound, bool checks, const RunControl& control) {
    const Program program = decode(bound.kernel->flat, bound, false);
    const u64 blocks = bound.launch().grid.count();
    const u64 core_count = cores_for(bound.launch(), control);
    // Long stretches keep cores in different pages of the maps, and several for each core even out the work.
    const u64 stretch = divide_up(blocks, 8 * core_count);

    std::vector<Bytes> memory = initial_memory(bound);
    MapBuilder builder(bound, true);
    GlobalPrecheck global(bound);
    std::stop_source abandon;
    const std::stop_callback pass_on(control.stop, [&] { abandon.request_stop(); });
    std::atomic<u64> next = 0;
    std::atomic<u64> done = 0;

    const auto work = [&](Core& core) {
        try {
            std::vector<Observer*> observers{&global, &core.recorder};
            if (checks) observers.insert(observers.end(), {&core.precheck, &core.barriers, &core.traffic});
            Machine machine(program, bound, memory, observers, abandon.get_token());
            if (checks) machine.follow_undefined_values(false);
            for (u64 first = next.fetch_add(stretch); first < blocks; first = next.fetch_add(stretch)) {
                const u64 end = std::min(first + stretch, blocks);
                for (u64 block = first; block < end; ++block) machine.run_block(static_cast<u32>(block));
                done += end - first;
                control.set_progress(static_cast<double>(done) / static_cast<double>(blocks));
            }
        } catch (const std::exception&) {
            core.gave_up = true;
            abandon.request_stop();
        }
    };

    std::list<Core> cores;
    for (u64 index = 0; index < core_count; ++index) cores.emplace_back(bound, builder);
    {
        std::vector<std::jthread> helpers;
        for (auto core = std::next(cores.begin()); core != cores.end(); ++core)
            helpers.emplace_back(work, std::ref(*core));
        work(cores.front());
    }
    if (control.stop.stop_requested()) throw Cancelled();
    // A failure of any other kind, such as running out of memory, comes again in the serial run.
    if (std::ranges::any_of(cores, [](const Core& core) { return core.gave_up; })) return std::nullopt;

    RunResult result;
    BarrierCheck barriers(bound);
    for (Core& core : cores) {
        core.recorder.flush();
        barriers.add(core.barriers);
        for (const auto& [key, count] : core.report.traffic) result.report.traffic[key] += count;
    }
    result.report.findings = barriers.findings();
    result.report.faulty_blocks = barriers.faulty_blocks();
    result.maps = builder.finish(std::move(memory));
    return result;
}

}  // namespace warplens::emulator
