#include "ui/views/levels/folding.h"

#include <algorithm>
#include <set>

namespace warplens::ui {
namespace {

/// More than any row has room for.
constexpr u32 most_boxes = 64;

std::vector<Stretch> stretches_around(const std::set<u32>& boxes, u32 count) {
    std::vector<Stretch> stretches;
    u32 next = 0;
    for (const u32 box : boxes) {
        if (box > next) stretches.push_back({next, box - next});
        stretches.push_back({box, 1});
        next = box + 1;
    }
    if (next < count) stretches.push_back({next, count - next});
    return stretches;
}

float room_for(const std::vector<Stretch>& stretches) {
    float room = 0;
    for (const Stretch& stretch : stretches) room += stretch.is_fold() ? fold_size : 1;
    return room;
}

}  // namespace

std::vector<Stretch> folded(u32 count, const std::vector<u32>& wanted, float room) {
    constexpr size_t always_shown = 3;
    std::set<u32> boxes;
    for (u32 index = 0; static_cast<float>(count) <= room && index < count; ++index) boxes.insert(index);
    for (size_t rank = 0; rank < wanted.size(); ++rank) {
        if (wanted[rank] >= count || !boxes.insert(wanted[rank]).second) continue;
        if (rank >= always_shown && room_for(stretches_around(boxes, count)) > room) boxes.erase(wanted[rank]);
    }
    return stretches_around(boxes, count);
}

std::vector<u32> telling_blocks(u32 count, u32 centre, const std::vector<BlockRun>& runs) {
    std::vector<u32> blocks{0, count - 1, centre};
    const auto add_from_runs = [&](auto add) {
        const size_t limit = blocks.size() + most_boxes;
        for (auto run = runs.begin(); run != runs.end() && blocks.size() < limit; ++run) add(*run);
    };
    add_from_runs([&](const BlockRun& run) {
        if (run.has_fault) blocks.push_back(run.first);
    });
    // Of a long run of faults, the first speaks for the rest.
    add_from_runs([&](const BlockRun& run) {
        if (run.has_fault && run.count <= most_boxes) {
            for (u32 block = run.first; block < run.first + run.count; ++block) blocks.push_back(block);
        }
    });
    add_from_runs([&](const BlockRun& run) { blocks.push_back(run.first); });

    // Below 0 these wrap round, and are then past the end.
    blocks.insert(blocks.end(), {centre - 1, centre + 1, 1, count - 2, 2});
    for (u32 distance = 2; distance < most_boxes / 2; ++distance)
        blocks.insert(blocks.end(), {centre - distance, centre + distance});
    return blocks;
}

std::vector<Stretch> fold_around(u32& centre, std::optional<u32> chosen, u32 count, const std::vector<BlockRun>& runs,
                                 float room) {
    std::vector<Stretch> stretches = folded(count, telling_blocks(count, centre, runs), room);
    if (!chosen || std::ranges::count(stretches, Stretch{*chosen, 1}) > 0) return stretches;
    centre = *chosen;
    return folded(count, telling_blocks(count, centre, runs), room);
}

}  // namespace warplens::ui
