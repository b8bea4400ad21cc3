#include "timing/cpu/cpu_loops.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include "base/clock.h"
#include "platform/process.h"

namespace warplens {
namespace {

Bytes fresh_output(const CpuLoop& loop) {
    return loop.output->contents ? Bytes(loop.output->contents->as<u8>()) : Bytes(loop.output->shape.bytes());
}

/// Threads that spin between rounds, as OpenMP's do, so that neither starting nor waking them is timed.
class Team {
public:
    Team(u32 cores, std::function<void(u32)> work) : work_(std::move(work)) {
        for (u32 core = 1; core < cores; ++core) {
            helpers_.emplace_back([this, core](const std::stop_token& closing) {
                for (u64 done = 0; !closing.stop_requested(); std::this_thread::yield()) {
                    if (rounds_ == done) continue;
                    work_(core);
                    ++done;
                    --busy_;
                }
            });
        }
    }

    void run() {
        if (!helpers_.empty()) {
            busy_ = helpers_.size();
            ++rounds_;
        }
        work_(0);
        while (busy_ > 0) std::this_thread::yield();
    }

private:
    std::function<void(u32)> work_;
    std::atomic<u64> rounds_ = 0;
    std::atomic<u64> busy_ = 0;
    std::vector<std::jthread> helpers_;
};

}  // namespace

Bytes run_cpu_loop(const std::string& name, const BoundLaunch& bound, u32 parts) {
    const CpuLoop loop = cpu_loop_named(name, bound);
    if (loop.output == nullptr) return {};
    Bytes output = fresh_output(loop);
    for (u32 part = 0; part < parts; ++part) loop.run_part(output.data(), part, parts);
    return output;
}

std::optional<Measurement> time_cpu_loop(const std::string& name, const BoundLaunch& bound, u32 cores,
                                         const std::stop_token& stop) {
    const CpuLoop loop = cpu_loop_named(name, bound);
    if (loop.output == nullptr) return std::nullopt;
    Bytes output = fresh_output(loop);
    Team team(cores, [&](u32 core) { loop.run_part(output.data(), core, cores); });
    // A small loop ends within one tick of the clock, so each sample repeats it.
    const u64 repeats = std::clamp<u64>((u64{1} << 20) / (loop.bytes + 1), 1, cores == 1 ? 1000 : 8);
    const auto sample = [&] {
        const auto start = Clock::now();
        for (u64 repeat = 0; repeat < repeats; ++repeat) team.run();
        return seconds_since(start) / static_cast<double>(repeats);
    };
    const auto start = Clock::now();
    const double used_before = platform::thread_seconds();
    Measurement time = measure(sample, stop);
    // Long runs can all be slowed alike, so that their spread shows nothing. This thread's share of a core does, once
    // enough time has passed for the system to have counted it.
    const double passed = seconds_since(start);
    time.was_disturbed = passed > 0.1 && platform::thread_seconds() - used_before < 0.75 * passed;
    time.bytes = loop.bytes;
    return time;
}

}  // namespace warplens
