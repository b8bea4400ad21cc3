#include "model/sample/sample.h"

#include <numbers>
#include <numeric>

#include "model/sample/recorder.h"

namespace warplens::model {
namespace {

/// About what a sample may cost, in steps of its warps.
constexpr u64 sample_steps = 400'000;
/// A sample has so many waves of blocks, as far as its cost allows, and more only while its blocks differ.
constexpr u64 fewest_waves = 2;
constexpr u64 usual_waves = 5;
constexpr u64 fewest_blocks = 4;
constexpr u64 most_blocks = 256;

/// Steps of the golden ratio spread evenly over a grid, however many are taken. These reach each block once.
u64 golden_stride(u64 blocks) {
    auto stride = static_cast<u64>(static_cast<double>(blocks) / std::numbers::phi);
    while (std::gcd(stride, blocks) != 1) ++stride;
    return stride;
}

u64 linear_index(Dim3 grid, Dim3 block) {
    return (u64{block.z} * grid.y + block.y) * grid.x + block.x;
}

bool differ_in_work(const std::vector<BlockTrace>& blocks) {
    const auto [least, most] = std::ranges::minmax_element(blocks, {}, &BlockTrace::work);
    const auto [shortest, longest] = std::ranges::minmax_element(blocks, {}, &BlockTrace::longest_warp);
    return most->work > 1.1 * least->work || longest->longest_warp > 1.1 * shortest->longest_warp;
}

}  // namespace

Sample take_sample(const BoundLaunch& bound, const MachineCode& code, const Spread& spread,
                   const std::stop_token& stop) {
    const Dim3 grid = bound.launch().grid;
    const u64 fewest =
        std::min(spread.blocks, std::max(fewest_blocks, std::min(spread.on_an_sm, fewest_waves * spread.resident)));
    constexpr u64 shortest_loop = 400;
    constexpr u64 longest_loop = 20'000;
    const u64 warps = (fewest + 4) * bound.launch().block_warps();
    Recorder recorder(bound, code, std::clamp(sample_steps / warps, shortest_loop, longest_loop), stop);

    Sample sample;
    // The very middle is often where a page of DRAM starts, which few blocks do.
    const Dim3 middle{grid.x / 2 - (grid.x > 16 ? 1 : 0), grid.y / 2, grid.z / 2};
    const u64 stride = golden_stride(spread.blocks);
    u64 steps = 0;
    const auto wants_more = [&] {
        const u64 taken = sample.blocks.size();
        if (taken < fewest) return true;
        if (taken == std::min(spread.blocks, most_blocks)) return false;
        if (taken < std::min(spread.on_an_sm, usual_waves * spread.resident) && steps < sample_steps) return true;
        return steps < 2 * sample_steps && differ_in_work(sample.blocks);
    };
    for (u64 block = linear_index(grid, middle); wants_more(); block = (block + stride) % spread.blocks) {
        steps += sample.blocks.emplace_back(recorder.record(block)).steps;
        sample.mean_work += sample.blocks.back().work;
    }
    sample.mean_work /= static_cast<double>(sample.blocks.size());
    for (size_t axis = 0; axis < 3; ++axis) {
        // Several narrow blocks lie side by side in one burst of DRAM.
        const size_t count = axis == 0 && sample.blocks[0].steps < sample_steps / 16 ? 4 : 1;
        for (Dim3 neighbour = middle; sample.neighbours[axis].size() < count && neighbour[axis]-- > 0;)
            sample.neighbours[axis].push_back(recorder.record(linear_index(grid, neighbour)));
    }
    if (sample.blocks.size() < spread.blocks) sample.ends = {recorder.record(0), recorder.record(spread.blocks - 1)};
    return sample;
}

}  // namespace warplens::model
