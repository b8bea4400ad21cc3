#include "backends/emulator/runs/block_sample.h"

#include <random>
#include <set>

namespace warplens::emulator {

std::vector<u32> sample_of(Dim3 grid, u32 seed) {
    constexpr u64 few_blocks = 16;
    constexpr int seeded_pairs = 4;
    const u64 count = grid.count();
    std::set<u32> blocks;
    const auto add = [&](u64 block) {
        if (block < count) blocks.insert(static_cast<u32>(block));
    };
    for (u64 block = 0; block < count && count <= few_blocks; ++block) add(block);
    // Blocks that race with each other are mostly neighbours along some axis.
    for (const u64 block : {u64{1}, u64{grid.x}, u64{grid.x} * grid.y, count - 2}) add(block);
    for (const u64 z : {0U, grid.z / 2, grid.z - 1}) {
        for (const u64 y : {0U, grid.y / 2, grid.y - 1}) {
            for (const u64 x : {0U, grid.x / 2, grid.x - 1}) add((z * grid.y + y) * grid.x + x);
        }
    }
    std::mt19937_64 random(seed);
    for (int pair = 0; pair < seeded_pairs; ++pair) {
        const u64 block = random() % count;
        add(block);
        add(block + 1);
    }
    return {blocks.begin(), blocks.end()};
}

}  // namespace warplens::emulator
