// The top level: the grid's blocks, with runs of alike ones folded, over a rail that stands for all of them.
#include "analysis/maps/alike_blocks.h"
#include "ui/views/levels/levels.h"

namespace warplens::ui {
namespace {

constexpr float holes_width = 190;

using Runs = std::vector<BlockRun>;

Runs::const_iterator run_with(const Runs& runs, u32 block) {
    return std::prev(std::ranges::upper_bound(runs, block, {}, &BlockRun::first));
}

/// From the check if that is in, and otherwise from the block's own records.
BlockRun facts_of(const Frame& frame, u32 block) {
    const Runs& runs = frame.result.report.block_runs;
    if (!runs.empty()) return *run_with(runs, block);
    const u32 size = frame.launch().block_threads();
    return run_of(block, frame.textures().threads(i64{block} * size, size));
}

/// Keeps the thread's place in its block.
void choose_block(const Frame& frame, u32 block) {
    const LaunchConfig& launch = frame.launch();
    frame.actions.select({.thread = block * launch.block_threads() + launch.rank_of(frame.chosen.thread.value_or(0))});
}

void draw_block(const Frame& frame, const Rect& box, u32 block, bool is_chosen, float label_height) {
    const u32 size = frame.launch().block_threads();
    const BlockRun facts = facts_of(frame, block);
    // Nothing is known of the threads that lie beyond the map.
    const bool is_mapped = (u64{block} + 1) * size <= frame.bound().thread_map.width;
    const bool has_run = block < frame.blocks_shown && frame.is_launched() && is_mapped;
    const Contact contact = touch(fmt::format("block {}", block), box);
    if (contact.clicked) choose_block(frame, block);

    // The filled part is the share of its threads that work.
    const ImU32 ink = frame.block_colour(block);
    const bool is_bright = is_chosen && has_run && facts.idle_threads == 0;
    const float share = has_run ? 1 - static_cast<float>(facts.idle_threads) / static_cast<float>(size) : 0;
    draw_cell(box, has_run || !frame.is_launched() ? Look::idle : Look::empty, ink);
    if (share > 0)
        fill(Rect(box).cut_left(std::max(px(3), box.width() * share)),
             is_bright ? ink : dimmed(ink, contact.hovered ? 0.6F : 0.45F), 4);
    if (has_run && facts.has_fault) {
        outline(box, colour::fault, 2.5F);
        draw_cell(Rect(box).cut_bottom(px(5)), Look::stray);
    }

    const Style style = value_style(15, is_bright ? colour::ink : colour::text);
    const Message name = block_name(frame.launch(), block);
    fitted_text(box.centre(), text_size(name, style).x + px(8) <= box.width() ? name : Message(grouped(block)), style,
                box.width() - px(2), Align::centre);
    if (is_chosen) outline(box.inset(-px(2)), colour::text, 2.5F, 6);

    // Above it stands where its first thread starts, or how many are idle.
    const Style small = mono(desk_or_hall(13, 15), colour::muted);
    const ImVec2 above = box.min + ImVec2(px(2), -label_height / 2 - px(1));
    if (!has_run) return;
    if (facts.idle_threads > 0) {
        fitted_text(above, tr("{} idle", grouped(facts.idle_threads)), {small.size, colour::amber},
                    box.width() - px(4));
    } else if (const ThreadRecord first = frame.textures().threads(i64{block} * size)[0];
               (first.state & thread_has_x) != 0) {
        const auto position = static_cast<i32>(first.label);
        const std::string number = position < 0 ? std::to_string(position) : grouped(position);
        if (text_size(number, small).x + px(4) <= box.width()) text(above, number, small);
    }
}

void draw_folded_blocks(const Frame& frame, const Rect& box, const Stretch& fold) {
    const Runs& runs = frame.result.report.block_runs;
    const u32 end = fold.first + fold.count;
    u64 faulty = 0;
    std::optional<u32> first_faulty;
    for (auto run = runs.empty() ? runs.end() : run_with(runs, fold.first); run != runs.end() && run->first < end;
         ++run) {
        if (!run->has_fault) continue;
        const u32 first = std::max(run->first, fold.first);
        faulty += std::min(run->first + run->count, end) - first;
        first_faulty = first_faulty.value_or(first);
    }
    // A fold has a block before it, since the first block always has a box.
    const bool is_alike = !runs.empty() && run_with(runs, fold.first - 1) == run_with(runs, end - 1);

    const std::string count = grouped(fold.count);
    std::vector<Message> labels{tr("{} more", count), "+" + count};
    if (faulty > 0) {
        labels.insert(labels.begin(), tr("{} more, {} with faults", count, grouped(faulty)));
    } else if (is_alike) {
        labels.insert(labels.begin(), tr("{} more, all like these", count));
    }
    const Contact contact = touch(fmt::format("fold {}", fold.first), box);
    hint(labels.front());
    draw_fold(box, labels, faulty > 0 ? colour::fault : colour::faint, contact.hovered);
    if (contact.clicked) choose_block(frame, first_faulty.value_or(fold.first + fold.count / 2));
}

/// The whole grid to scale, with every fault on it, however many there are.
void draw_rail(const Frame& frame, const Rect& rect, std::optional<u32> block) {
    const auto count = static_cast<double>(frame.launch().grid.count());
    const Contact contact = touch("grid rail", rect);
    hint(tr("The whole grid. Drag to move through it"));
    const Rect rail = rect.inset(px(2), rect.height() / 2 - px(1.5F));
    const auto x_of = [&](double blocks) { return rail.min.x + rail.width() * static_cast<float>(blocks / count); };
    fill(rail, contact.hovered ? colour::line : colour::empty, 2);

    float marked_to = 0;
    for (const BlockRun& run : frame.result.report.block_runs) {
        const float right = x_of(run.first + run.count);
        if (!run.has_fault || right < marked_to) continue;
        fill({{std::min(x_of(run.first), right - px(2)), rail.min.y - px(2)}, {right, rail.max.y + px(2)}},
             colour::fault);
        marked_to = right + 1;
    }
    if (block)
        draw_list().AddCircleFilled({x_of(*block + 0.5), rail.centre().y}, px(contact.hovered ? 6 : 4.5F),
                                    colour::text);
    if (!contact.held) return;
    const double share = (ImGui::GetMousePos().x - rail.min.x) / rail.width();
    choose_block(frame, static_cast<u32>(std::clamp(share * count, 0.0, count - 1)));
}

/// Elements that no block writes belong to no box, so they get one of their own.
void draw_holes(const Frame& frame, const Rect& box) {
    const Region& region = frame.buffer(frame.output());
    const BufferTotals& totals = frame.result.maps.totals[frame.output()];
    if (touch("holes", box).clicked)
        frame.actions.select({region.name, static_cast<i64>(region.shape.count - totals.from_first_hole)});
    fill(box, dimmed(colour::fault, 0.16F), 4);
    dashed_outline(box, colour::fault);
    fitted_text(box.centre(), tr("{} never written", grouped(region.shape.count - totals.written)), {17},
                box.width() - px(10), Align::centre);
}

}  // namespace

std::optional<Rect> draw_grid_level(const Frame& frame, Rect& area, const LevelSizes& sizes, std::optional<u32> block,
                                    u32& centre) {
    const auto count = static_cast<u32>(frame.launch().grid.count());
    const Rect rail = area.cut_top(sizes.rail);
    area.cut_top(sizes.label);
    Rect row = area.cut_top(sizes.box);
    name_level(row, tr("grid"), counted(count, "block"));
    if (frame.has_holes(frame.output()))
        draw_holes(frame, row.cut_right(std::min(px(holes_width), row.width() / 4), px(8)));

    const float box_width = std::max(width_for_letters(8), width_for_letters(grouped(count).size()));
    const std::vector<Stretch> stretches =
        fold_around(centre, block, count, frame.result.report.block_runs, row.width() / box_width - 1);
    if (stretches.size() < count) draw_rail(frame, rail, block);

    std::optional<Rect> chosen;
    const std::vector<Rect> places = place_stretches(stretches, row, box_width);
    for (size_t index = 0; index < stretches.size(); ++index) {
        const Stretch& stretch = stretches[index];
        if (stretch.is_fold()) {
            draw_folded_blocks(frame, places[index], stretch);
            continue;
        }
        draw_block(frame, places[index], stretch.first, stretch.first == block, sizes.label);
        if (stretch.first == block) chosen = places[index];
    }
    return chosen;
}

}  // namespace warplens::ui
