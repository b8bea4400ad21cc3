#include "engine/quick_run.h"

#include <list>
#include <thread>

#include "analysis/barrier_check.h"
#include "analysis/block_screen.h"
#include "analysis/global_screen.h"
#include "analysis/picture_recorder.h"
#include "analysis/traffic.h"
#include "emulator/machine.h"

namespace warplens {
namespace {

/// What one core observes by itself.
struct Core {
    Core(const Job& job, Canvas& canvas) : recorder(job, canvas), screen(job), barriers(job), traffic(job, verdict) {}

    Verdict verdict;
    PictureRecorder recorder;
    BlockScreen screen;
    BarrierCheck barriers;
    TrafficCounter traffic;
    bool gave_up = false;
};

u64 cores_for(const Launch& launch, const Control& control) {
    constexpr u64 warps_worth_a_core = 32;
    if (control.cores > 0) return std::min<u64>(control.cores, launch.grid.count());
    const u64 useful = std::min(launch.grid.count(), launch.grid.count() * launch.block_warps() / warps_worth_a_core);
    return std::clamp<u64>(useful, 1, std::max(1U, std::thread::hardware_concurrency()));
}

}  // namespace

std::optional<Checked> quick_run(const Prepared& prepared, bool checks, const Control& control) {
    const Job& job = prepared.job;
    const u64 blocks = job.launch().grid.count();
    const u64 core_count = cores_for(job.launch(), control);
    // Long stretches keep cores in different pages of the maps, and several for each core even out the work.
    const u64 stretch = divide_up(blocks, 8 * core_count);

    std::vector<Bytes> memory = emulator::initial_memory(job);
    Canvas canvas(job, true);
    GlobalScreen global(job);
    std::stop_source abandon;
    const std::stop_callback pass_on(control.stop, [&] { abandon.request_stop(); });
    std::atomic<u64> next = 0;
    std::atomic<u64> done = 0;

    const auto work = [&](Core& core) {
        try {
            std::vector<Observer*> observers{&global, &core.recorder};
            if (checks) observers.insert(observers.end(), {&core.screen, &core.barriers, &core.traffic});
            emulator::Machine machine(prepared.program, job, memory, observers, abandon.get_token());
            for (u64 first = 0; (first = next.fetch_add(stretch)) < blocks;) {
                const u64 end = std::min(first + stretch, blocks);
                for (u64 block = first; block < end; ++block) machine.run_block(static_cast<u32>(block));
                control.report(static_cast<double>(done += end - first) / static_cast<double>(blocks));
            }
        } catch (const std::exception&) {
            core.gave_up = true;
            abandon.request_stop();
        }
    };

    std::list<Core> cores;
    for (u64 index = 0; index < core_count; ++index) cores.emplace_back(job, canvas);
    {
        std::vector<std::jthread> helpers;
        for (auto core = std::next(cores.begin()); core != cores.end(); ++core)
            helpers.emplace_back(work, std::ref(*core));
        work(cores.front());
    }
    if (control.stop.stop_requested()) throw Cancelled();
    // A failure of any other kind, such as running out of memory, comes again in the exact run.
    if (std::ranges::any_of(cores, [](const Core& core) { return core.gave_up; })) return std::nullopt;

    Checked checked;
    BarrierCheck barriers(job);
    for (Core& core : cores) {
        core.recorder.hand_in();
        barriers.add(core.barriers);
        for (const auto& [key, count] : core.verdict.traffic) checked.verdict.traffic[key] += count;
    }
    checked.verdict.findings = barriers.findings();
    checked.picture = canvas.finish(std::move(memory));
    return checked;
}

}  // namespace warplens
