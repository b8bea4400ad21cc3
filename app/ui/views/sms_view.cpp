// A few SMs, wave by wave: blocks take their warp slots, and the slots that stay empty say why.
#include "timing/explain.h"
#include "ui/views/view.h"

namespace warplens::ui {
namespace {

constexpr u32 sms_shown = 3;
constexpr u64 most_waves_shown = 4;
constexpr u32 slots_across = 8;
constexpr float sm_names_width = 58;
constexpr float widest_wave = 300;

/// One SM's warp slots in one wave.
struct Slots {
    Grid grid;
    u32 count = 0;

    Slots(const Rect& rect, u32 slots) : count(slots) {
        const auto rows = static_cast<i64>(divide_up(slots, slots_across));
        grid = {rect.min, rect.size() / to_vec(slots_across, rows), slots_across, rows};
        fill(rect.inset(-px(3)), colour::well, 5);
    }

    /// The whole rows from one slot up to another. It has no height where there are none.
    [[nodiscard]] Rect rows_of(u32 first, u32 end) const {
        const auto top = static_cast<u32>(divide_up(first, slots_across));
        return {grid.origin + grid.pitch * to_vec(0, top),
                grid.origin + grid.pitch * to_vec(slots_across, std::max(top, end / slots_across))};
    }
};

Message why_empty(const gpu::Occupancy& fit, size_t blocks) {
    if (blocks < fit.blocks) return tr("no blocks left");
    switch (fit.limit) {
    case gpu::OccupancyLimit::blocks: return tr("{} blocks at most", fit.blocks);
    case gpu::OccupancyLimit::registers: return tr("no registers left");
    case gpu::OccupancyLimit::shared_memory: return tr("no shared memory left");
    case gpu::OccupancyLimit::warps: break;
    }
    return tr("too few for a block");
}

/// On a ground of its own, over the slots.
void label_slots(const Rect& place, const std::vector<Message>& lines, ImU32 ground, ImU32 ink) {
    constexpr float pitch = 19;
    const float height = px(pitch) * static_cast<float>(lines.size());
    if (place.height() < height - px(4)) return;
    ImVec2 middle = place.centre() - ImVec2(0, (height - px(pitch)) / 2);
    for (const Message& words : lines) {
        const Style style = fitted({std::min(16.0F, place.height() / px(1.1F)), ink}, words, place.width() - px(6));
        const ImVec2 size(text_size(words, style).x + px(8), std::min(px(pitch), place.height() - px(2)));
        fill(Rect::at(middle - size / 2, size), ground, 3);
        text(middle, words, style, Align::centre);
        middle.y += px(pitch);
    }
}

void draw_empty(const Slots& slots, u32 first, const Message& why) {
    for (u32 slot = first; slot < slots.count; ++slot) draw_cell(slots.grid.cell(slot), Look::empty);
    if (!why.empty())
        label_slots(slots.rows_of(first, slots.count), {tr("{} empty:", slots.count - first), why}, colour::well,
                    colour::amber);
}

void draw_wave(const Frame& frame, const Slots& slots, std::span<const u32> blocks, bool hovered) {
    const LaunchConfig& launch = frame.launch();
    u32 slot = 0;
    for (size_t place = 0; place < blocks.size() && blocks[place] < frame.blocks_shown; ++place) {
        const ImU32 ink = rgb(palette::owners[place % palette::owners.size()]);
        const u32 first = slot;
        for (; slot < std::min(first + launch.block_warps(), slots.count); ++slot) {
            draw_cell(slots.grid.cell(slot), Look::solid, ink);
            if (slots.grid.cell(slot).has_pointer())
                frame.offer({.thread = blocks[place] * launch.block_threads() + (slot - first) * warp_size}, hovered);
        }
        label_slots(slots.rows_of(first, slot), {block_name(launch, blocks[place])}, ink, colour::ink);
    }
    const bool is_whole = frame.blocks_shown == Frame::all_blocks;
    draw_empty(slots, slot, is_whole ? why_empty(frame.result.schedule.value().occupancy, blocks.size()) : "");
}

/// In the order in which they started.
std::vector<u32> blocks_on(const BlockSchedule& schedule, u32 sm) {
    std::vector<u32> blocks;
    for (u32 block = 0; block < schedule.blocks.size(); ++block) {
        if (schedule.blocks[block].sm == sm) blocks.push_back(block);
    }
    std::ranges::stable_sort(blocks, {}, [&](u32 block) { return schedule.blocks[block].start; });
    return blocks;
}

/// Takes the SM's row from the top of `rect`, and names it.
Rect next_sm(Rect& rect, u32 sm) {
    Rect row = rect.cut_top(rect.height_of_each(sms_shown - sm)).inset(0, px(7));
    text_in(row.cut_left(px(sm_names_width)), tr("SM {}", sm), {18});
    return row;
}

/// Under a question: the empty SMs, and one of the blocks that wait for them.
void draw_before_launch(const Frame& frame, Rect rect) {
    const Hardware& hardware = frame.result.document.hardware;
    const u32 count = hardware.gpu->device.threads_an_sm / warp_size;
    Rect queue = rect.cut_right(rect.width() * 0.46F, px(20));
    text_in(rect.cut_top(px(label_row)), tr("{} SMs, each with {} warp slots", hardware.multiprocessors, count), {18});
    for (u32 sm = 0; sm < sms_shown; ++sm) draw_empty(Slots(next_sm(rect, sm), count), 0, "");

    const LaunchConfig& launch = frame.launch();
    text_in(queue.cut_top(px(label_row)),
            tr("{}, each of {}", counted(launch.grid.count(), "block"), counted(launch.block_warps(), "warp")), {18});
    const ImVec2 pitch((queue.width() - px(24)) / slots_across,
                       (queue.height() / sms_shown - px(14)) / static_cast<float>(divide_up(count, slots_across)));
    const auto rows = static_cast<i64>(divide_up(std::min(launch.block_warps(), count), slots_across));
    const float height = pitch.y * static_cast<float>(rows) + px(10);
    queue.cut_top(px(7));
    for (u32 block = 0; block < launch.grid.count() && queue.height() > height; ++block) {
        const Grid grid{queue.cut_top(height).min, pitch, slots_across, rows};
        for (u32 warp = 0; warp < std::min(launch.block_warps(), count); ++warp)
            draw_cell(grid.cell(warp), Look::solid, rgb(palette::owners[block % palette::owners.size()]));
    }
}

Footer draw_sms(const Frame& frame, Rect rect, const Gesture& gesture) {
    if (!frame.result.schedule) {
        draw_before_launch(frame, rect);
        return {};
    }
    const BlockSchedule& schedule = *frame.result.schedule;
    const size_t at_once = std::max(schedule.occupancy.blocks, 1U);
    std::array<std::vector<u32>, sms_shown> blocks;
    u64 waves = 1;
    for (u32 sm = 0; sm < sms_shown; ++sm) {
        blocks.at(sm) = blocks_on(schedule, sm);
        waves = std::max(waves, divide_up(blocks.at(sm).size(), at_once));
    }
    const u64 drawn = std::min(waves, most_waves_shown);
    Rect titles = rect.cut_top(px(label_row));
    titles.cut_left(px(sm_names_width));
    sentence(rect.cut_bottom(px(text_row)), schedule.origin, {15, schedule.is_real ? colour::good : colour::amber});
    const float width = std::min(titles.width_of_each(drawn), px(widest_wave));
    for (u64 wave = 0; wave < drawn; ++wave) {
        const Rect title = titles.cut_left(width).inset(px(7), 0);
        if (wave * at_once >= blocks[0].size()) break;
        const ScheduledBlock& first = schedule.blocks[blocks[0][wave * at_once]];
        text_in(title,
                waves > drawn ? tr("Wave {} of {}", wave + 1, waves)
                              : tr("Wave {}: {:.0f}–{:.0f} µs", wave + 1, first.start, first.end),
                {17});
    }
    for (u32 sm = 0; sm < sms_shown; ++sm) {
        Rect row = next_sm(rect, sm);
        std::span<const u32> waiting = blocks.at(sm);
        for (u64 wave = 0; wave < drawn; ++wave) {
            const std::span<const u32> resident = waiting.first(std::min(at_once, waiting.size()));
            waiting = waiting.subspan(resident.size());
            draw_wave(frame, Slots(row.cut_left(width).inset(px(7), 0), schedule.occupancy.most_warps), resident,
                      gesture.hovered);
        }
    }
    return {.legend = {{Look::solid, tr("one warp of a block")}, {Look::empty, tr("an empty slot")}},
            .caption = capitalised(describe(schedule.occupancy)) + "."};
}

bool suits_sms(const DocumentResult& result) {
    const Variant* variant = result.document.variant();
    return result.schedule || (result.document.before_launch && variant != nullptr && variant->schedule);
}

Message waves_sentence(const DocumentResult& result) {
    return result.schedule ? summarise(*result.schedule) : plain_sentence(result);
}

}  // namespace

extern const ViewType sms_view{.id = "sms",
                               .accepts = suits_sms,
                               .sentence = waves_sentence,
                               .create = make_view<StatelessView<draw_sms>>,
                               .colouring = Colouring::none,
                               .shows_inputs = true};

}  // namespace warplens::ui
