#include "program/launches/kept_launches.h"

#include "core/limits.h"

namespace warplens {
namespace {

void drop(ProgramLaunch& launch) {
    launch.recorded = nullptr;
    launch.arrays = {};
}

}  // namespace

void KeptLaunches::count(const ProgramLaunch& launch) {
    constexpr u64 overhead = 512;
    // Small blocks that outlive a launch's own leave gaps in the heap, which cost more than they do.
    constexpr u64 launch_overhead = 16384;
    const auto add = [&](const Allocation& allocation) {
        bytes_ += overhead;
        for (const SharedBytes& bytes : {allocation.contents, allocation.set_bytes}) {
            if (bytes && counted_.insert(bytes.get()).second) bytes_ += bytes->size();
        }
    };
    bytes_ += launch_overhead;
    for (const Allocation& allocation : launch.recorded->allocations) add(allocation);
    for (const KeptArray& array : launch.arrays) add(array.after);
}

void KeptLaunches::admit_latest(std::vector<ProgramLaunch>& launches) {
    const u64 earlier = made_on_[launches.back().line]++;
    if (earlier % stride_ != 0) {
        drop(launches.back());
        return;
    }
    kept_.emplace_back(launches.size() - 1, earlier);
    count(launches.back());

    while (bytes_ > limits::kept_launch_bytes) {
        // With no loop left to thin out, the latest goes.
        const bool has_loops = std::ranges::any_of(kept_, [](const auto& entry) { return entry.second > 0; });
        const size_t latest = kept_.back().first;
        if (has_loops) stride_ *= 2;
        std::erase_if(kept_, [&](const auto& entry) {
            const bool goes = has_loops ? entry.second % stride_ != 0 : entry.first == latest;
            if (goes) drop(launches[entry.first]);
            return goes;
        });
        bytes_ = 0;
        counted_.clear();
        for (const auto& entry : kept_) count(launches[entry.first]);
    }
}

}  // namespace warplens
