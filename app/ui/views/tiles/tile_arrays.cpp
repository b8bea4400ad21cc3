#include "ui/views/parts/tie_marks.h"
#include "ui/views/tiles/tiles.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

constexpr float name_width = 30;
constexpr float pane_gap = 12;
constexpr float largest_cell = 56;
constexpr float least_separate_cell = 5;

/// As large as fits, at the top left of `rect`.
Grid fitted_grid(const Rect& rect, i64 count, i64 columns) {
    const auto rows = std::max<i64>(1, static_cast<i64>(divide_up(count, columns)));
    const float pitch =
        std::max(1e-3F, std::min({rect.width_of_each(columns), rect.height_of_each(rows), px(largest_cell)}));
    return {rect.min, {pitch, pitch}, columns, rows};
}

void grow(std::optional<Rect>& bounds, const Rect& more) {
    const Rect old = bounds.value_or(more);
    bounds = {{std::min(old.min.x, more.min.x), std::min(old.min.y, more.min.y)},
              {std::max(old.max.x, more.max.x), std::max(old.max.y, more.max.y)}};
}

class Drawing {
public:
    explicit Drawing(const TileScene& scene) : scene_(scene), frame_(scene.frame), lineage_(scene.frame.lineage()) {}

    /// As a product is written by hand: the first input left of the output, and the others above it.
    Rect draw(Rect rect) {
        const std::vector<u32>& inputs = scene_.tiling.inputs;
        const float side = std::min((rect.height() - px(pane_gap)) / 2, rect.width() * 0.42F - px(name_width));
        Rect below = rect.cut_bottom(std::max(side, rect.height() * 0.3F), px(pane_gap));
        const Rect corner = below.cut_right(side + px(name_width), px(pane_gap));
        Rect above = rect.cut_right(inputs.size() > 1 ? corner.width() : 0, inputs.size() > 1 ? px(3 * pane_gap) : 0);
        above = above.cut_bottom(std::min(above.height(), corner.height()));

        const float height = above.height_of_each(std::max<size_t>(inputs.size(), 2) - 1);
        for (const u32 input : inputs) draw_input(input, input == inputs[0] ? below : above.cut_top(height));
        draw_output(corner);
        const Rect box = draw_tiles(rect);
        for (const auto& [input, from] : loaded_from_) {
            if (!from || !loaded_to_[input]) continue;
            const Rect to = loaded_to_[input].value_or(box);
            const bool is_below = input == inputs[0];
            arrow(is_below ? from->top() : from->left(),
                  is_below ? ImVec2(to.centre().x, box.max.y + px(2)) : ImVec2(box.max.x + px(2), to.centre().y),
                  scene_.colour_of(input), scene_.stage.kind == TileStage::Kind::load ? 3 : 1.5F);
        }
        below.min.x = left_input_end_ + px(pane_gap);
        return below;
    }

private:
    [[nodiscard]] bool is_shown(const Tiling::Load& load) const { return frame_.has_reached(lineage_[load.stored]); }

    Grid draw_array(u32 index, Rect pane, bool is_named_left) const {
        const Region& region = frame_.bound().regions[index];
        const Rect name = is_named_left ? pane.cut_left(px(name_width)) : pane.cut_right(px(name_width));
        const auto count = static_cast<i64>(region.shape.count);
        const auto columns = scene_.tiling.columns.find(index);
        const Grid grid = fitted_grid(
            pane, count,
            columns == scene_.tiling.columns.end() ? static_cast<i64>(region.shape.columns) : columns->second);
        const float x = is_named_left ? name.min.x : grid.bounds().max.x + px(7);
        if (text_size(region.name, mono(20)).x <= px(name_width - 5)) {
            text({x, name.min.y + px(12)}, region.name, mono(20));
        } else {
            const Style style = fitted(mono(18), region.name, pane.height());
            upward_text({x + px(10), name.min.y + text_size(region.name, style).x / 2}, region.name, style);
        }
        if (grid.pitch.x < least_separate_cell) fill(grid.bounds(), colour::empty);
        for (i64 element = 0; grid.pitch.x >= least_separate_cell && element < count; ++element) {
            draw_cell(grid.cell(element), Look::empty);
            if (transcript::is_on()) transcript::add_control(element_name(region, element).str(), grid.cell(element));
        }
        if (const auto element = grid.index_at_pointer(); element && *element < count)
            frame_.offer({region.name, element}, scene_.hovered);
        return grid;
    }

    /// Even in a large matrix, a tile keeps a pixel or two.
    static void paint_cell(const Grid& grid, const Value& value, ImU32 colour, ImU32 ink) {
        const Rect cell = grid.cell(value.element);
        draw_cell(grid.pitch.x < 1 ? cell.inset(-0.5F) : cell, Look::solid, colour);
        if (!value.is_finite()) mark_non_finite(cell, value.text());
        if (ink != 0 && grid.pitch.x >= px(22)) cell_text(cell, value.text(), ink);
    }

    void mark(const Grid& grid, u32 region) const {
        if (frame_.ties != nullptr) mark_ties(frame_, grid, region);
        if (frame_.focus.region == region && frame_.focus.element) mark_cell(grid, *frame_.focus.element);
    }

    void draw_input(u32 input, const Rect& pane) {
        const Grid grid = draw_array(input, pane, input == scene_.tiling.inputs[0]);
        if (input == scene_.tiling.inputs[0]) left_input_end_ = grid.bounds().max.x;
        const ImU32 colour = scene_.colour_of(input);
        for (const bool draws_current : {false, true}) {
            for (size_t round = 0; round < scene_.tiling.rounds.size(); ++round) {
                if ((round == scene_.stage.round) != draws_current) continue;
                for (const Tiling::Load& load : scene_.tiling.rounds[round].loads) {
                    const Value& source = lineage_[load.source];
                    if (source.region != input) continue;
                    const bool is_current = draws_current && is_shown(load);
                    const ImU32 faded = dimmed(colour, round < scene_.stage.round ? 0.38F : 0.17F);
                    paint_cell(grid, source, is_current ? colour : faded, is_current ? colour::ink : 0);
                    if (is_current) grow(loaded_from_[input], grid.cell(source.element));
                }
            }
        }
        mark(grid, input);
    }

    /// Where the block is too long to follow to its stores, the launch still says who wrote what.
    void draw_output_by_writers(const Rect& pane, u32 region) const {
        constexpr u64 most_elements = 1U << 16;
        const Shape& shape = frame_.buffer(frame_.output()).shape;
        if (shape.columns == 0 || shape.count > most_elements) return;
        const Grid grid = draw_array(region, pane, false);
        const auto records = frame_.textures().writes(frame_.output(), 0, static_cast<i64>(shape.count));
        for (const bool draws_own : {false, true}) {
            for (i64 element = 0; std::cmp_less(element, shape.count); ++element) {
                const std::optional<ThreadId> writer = writer_of(records[element]);
                if (!writer || frame_.launch().block_of(*writer) != frame_.trace().block ||
                    (writer == frame_.focus.thread) != draws_own)
                    continue;
                fill(grid.cell(element).inset(-0.5F), draws_own ? colour::text : dimmed(colour::good, 0.55F));
            }
        }
    }

    void draw_output(const Rect& pane) const {
        const u32 region = frame_.region_of(frame_.output());
        if (!scene_.tiling.columns.contains(region)) return draw_output_by_writers(pane, region);
        const Grid grid = draw_array(region, pane, false);
        const bool is_stored = scene_.stage.kind == TileStage::Kind::store;
        for (const ValueId id : scene_.tiling.stores) {
            const Value& value = lineage_[id];
            if (value.region != region) continue;
            const ImU32 colour = frame_.is_wrong(frame_.output(), value.element) ? colour::fault : colour::good;
            const bool is_done = is_stored && frame_.has_reached(value);
            paint_cell(grid, value, is_done ? colour : dimmed(colour, 0.55F), is_done ? colour::ink : 0);
        }
        mark(grid, region);
    }

    /// Returns the box around them.
    Rect draw_tiles(Rect rect) {
        const std::map<u32, i64>& lengths = scene_.tiling.tile_lengths;
        const ImVec2 corner = rect.min;
        const Rect title = rect.cut_top(px(text_row)).inset(px(10), 0);
        rect = rect.inset(px(10), 0);
        rect.cut_bottom(px(8));
        const float width = (rect.width() + px(pane_gap)) / static_cast<float>(lengths.size()) - px(pane_gap);
        const float height = rect.height_of_each(lengths.size());
        const auto cell_in = [&](float across, float down) {
            const auto [region, length] = *lengths.begin();
            return fitted_grid(Rect::at({}, {across, down - px(text_row)}), length, scene_.tiling.columns.at(region))
                .pitch.x;
        };
        const bool stacks = cell_in(rect.width(), height) > cell_in(width, rect.height());
        Rect box{corner, corner};
        for (const auto& [region, length] : lengths) {
            Rect pane = stacks ? rect.cut_top(height) : rect.cut_left(width, px(pane_gap));
            text_in(pane.cut_top(px(text_row)), frame_.bound().regions[region].name, mono(18));
            const Grid grid = fitted_grid(pane, length, scene_.tiling.columns.at(region));
            draw_tile(region, grid, length);
            box.max = {title.max.x + px(10), std::max(box.max.y, grid.bounds().max.y + px(8))};
        }
        text_in(title, tr("shared memory of {}", block_name(frame_.launch(), frame_.trace().block)), caption);
        dashed_outline(box, colour::muted);
        return box;
    }

    void draw_tile(u32 region, const Grid& grid, i64 length) {
        std::set<ValueId> factors;
        for (const Addition& term : scene_.terms) {
            if (term.round == scene_.stage.round) factors.insert(term.cells.begin(), term.cells.end());
        }
        const bool picks_factors = scene_.stage.kind == TileStage::Kind::use && !factors.empty();
        for (i64 cell = 0; cell < length; ++cell) draw_cell(grid.cell(cell), Look::empty);
        size_t widest = 1;
        for (const Tiling::Load& load : scene_.round().loads)
            widest = std::max(widest, lineage_[load.stored].text().size());

        for (const Tiling::Load& load : scene_.round().loads) {
            const Value& stored = lineage_[load.stored];
            if (stored.region != region || !is_shown(load)) continue;
            const u32 input = lineage_[load.source].region;
            const Rect cell = grid.cell(stored.element);
            const bool is_bright = !picks_factors || factors.contains(load.stored);
            draw_cell(cell, is_bright ? Look::solid : Look::dim, input == 0 ? colour::muted : scene_.colour_of(input));
            if (!stored.is_finite()) mark_non_finite(cell, stored.text());
            if (grid.is_close()) cell_text(cell, stored.text(), is_bright ? colour::ink : colour::text, widest);
            grow(loaded_to_[input], cell);
            const Region& tile = frame_.bound().regions[region];
            if (transcript::is_on()) transcript::add_control(element_name(tile, stored.element).str(), cell);
            // Pointing at a cell points at the element that it holds.
            if (input != 0 && cell.has_pointer())
                frame_.offer({frame_.bound().regions[input].name, lineage_[load.source].element,
                              frame_.trace().block * frame_.launch().block_threads() + stored.rank},
                             scene_.hovered);
            if (input == frame_.focus.region && frame_.focus.element == lineage_[load.source].element)
                mark_cell(grid, stored.element);
        }
        // What the selected sum takes from another round: a stale value, or one that came too soon.
        for (const ValueId factor : factors) {
            const Value& stored = lineage_[factor];
            if (!picks_factors || stored.region != region || scene_.tiling.round_of.at(factor) == scene_.stage.round)
                continue;
            draw_cell(grid.cell(stored.element), Look::solid, colour::fault);
            if (grid.is_close()) cell_text(grid.cell(stored.element), stored.text(), colour::ink, widest);
        }
    }

    const TileScene& scene_;
    const Frame& frame_;
    float left_input_end_ = 0;
    const Lineage& lineage_;
    /// By input: around what this round loads from it, and around where that goes.
    std::map<u32, std::optional<Rect>> loaded_from_;
    std::map<u32, std::optional<Rect>> loaded_to_;
};

}  // namespace

Rect tile_arrays(const TileScene& scene, Rect rect) {
    return Drawing(scene).draw(rect);
}

}  // namespace warplens::ui
