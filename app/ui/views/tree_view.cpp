// What moved in one block between its barriers and shuffles, from the inputs down to the outputs.
#include "analysis/lineage/tree.h"
#include "ui/views/view.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

constexpr float row_names_width = 92;
constexpr float blocks_height = 30;
constexpr float tallest_row = 104;
constexpr float widest_cell = 72;
constexpr float tallest_cell = 42;
constexpr float least_named_row = 15;
constexpr float least_linked_pitch = 3;

/// The grid's blocks in one line, for choosing one.
void draw_block_choice(const Frame& frame, Rect rect, bool hovered) {
    const LaunchConfig& launch = frame.launch();
    text(rect.cut_left(px(row_names_width)).left(), tr("blocks"), caption);
    const auto count = static_cast<i64>(launch.grid.count());
    const Grid grid{rect.min, {std::min(px(widest_cell), rect.width_of_each(count)), rect.height()}, count};
    if (grid.pitch.x < least_linked_pitch) fill(rect, dimmed(colour::accent, 0.3F));
    for (u32 block = 0; grid.pitch.x >= least_linked_pitch && block < count; ++block) {
        draw_cell(grid.cell(block), block == frame.trace().block ? Look::solid : Look::dim, frame.block_colour(block));
        if (transcript::is_on()) transcript::add_control(fmt::format("block {}", block), grid.cell(block));
    }
    mark_cell(grid, frame.trace().block);
    if (const auto block = grid.index_at_pointer())
        frame.offer({.thread = static_cast<ThreadId>(*block) * launch.block_threads()}, hovered);
}

class TreeView final : public ZoomingView {
public:
    Footer draw(const Frame& frame, Rect rect, const Gesture& gesture) override {
        if (frame.detail == nullptr) {
            if (!frame.focus.thread) text(rect.centre(), tr("No block touches that element."), note, Align::centre);
            if (!frame.focus.thread) frame.offer({.thread = 0}, gesture.hovered);
            return with_faults(frame, {});
        }
        if (frame.detail->replay != replay_) start(frame);
        if (frame.launch().grid.count() > 1)
            draw_block_choice(frame, rect.cut_bottom(px(blocks_height)).inset(0, px(7)), gesture.hovered);
        if (tree_.rows.empty())
            return with_faults(frame, {.caption = tree_.truncated ? tr("The block is too long to draw to its end.")
                                                                  : tr("This block stores nothing.")});

        rect.cut_bottom(px(6));
        const Rect names = rect.cut_left(px(row_names_width));
        place_rows(rect, gesture);
        draw_names(frame, names, rect);
        const Clip clip(rect.inset(-px(4), 0));
        light(frame, gesture.hovered && rect.has_pointer());
        for (const bool is_lit : {false, true}) draw_links(frame, is_lit);
        draw_cells(frame);
        label_thin_cells(frame, rect.max.x);
        return with_faults(frame, footer(frame));
    }

private:
    void start(const Frame& frame) {
        replay_ = frame.detail->replay;
        tree_ = tree_of(frame.bound(), frame.lineage());
        lit_from_.reset();
        clicked_.reset();
        lit_.clear();
        widest_.assign(tree_.rows.size(), 1);
        for (const Tree::Cell& cell : tree_.cells)
            widest_[cell.row] = std::max(widest_[cell.row], value_of(cell).text().size());
    }

    [[nodiscard]] const Value& value_of(const Tree::Cell& cell) const { return replay_->trace.lineage[cell.value]; }
    [[nodiscard]] Rect rect_of(size_t row, i64 column) const { return rows_[row].cell(column); }

    /// The camera's zoom multiplies the width that fits, and its x is the share of that width at the left edge.
    void place_rows(const Rect& rect, const Gesture& gesture) {
        const auto columns = static_cast<float>(std::ranges::max(tree_.rows, {}, &Tree::Row::columns).columns);
        const float fit = std::min(rect.width(), columns * px(widest_cell));
        const double was = camera_.zoom.value_or(1);
        const double zoom = std::clamp<double>(was * gesture.zoom, 1, columns * px(widest_cell) / fit);
        const double pivot = gesture.hovered ? gesture.pivot.x - rect.min.x : 0;
        const double left = camera_.x + pivot / (fit * was) - (pivot + gesture.drag.x) / (fit * zoom);
        camera_ = {zoom > 1 ? std::optional(zoom) : std::nullopt, std::clamp(left, 0.0, 1 - 1 / zoom)};

        const auto width = static_cast<float>(fit * zoom);
        // The last row needs no room for links under it.
        step_ = std::min(px(tallest_row), rect.height() / (static_cast<float>(tree_.rows.size()) - 0.35F));
        const float height = std::min(px(tallest_cell), std::max(step_ * 0.46F, std::min(step_ * 0.62F, px(21))));
        rows_.clear();
        for (const Tree::Row& row : tree_.rows) {
            const ImVec2 origin(-width * static_cast<float>(camera_.x),
                                px(3) + step_ * static_cast<float>(rows_.size()));
            rows_.push_back({rect.min + origin, {width / static_cast<float>(row.columns), height}, row.columns});
        }
    }

    void draw_names(const Frame& frame, const Rect& names, const Rect& rect) const {
        const bool has_two_lines = step_ >= px(42);
        for (size_t index = 0; index < rows_.size(); ++index) {
            const Tree::Row& row = tree_.rows[index];
            const Rect bounds = rows_[index].bounds();
            if (row.follows_barrier) {
                const float y = bounds.min.y - (step_ - bounds.height()) / 2;
                line({rect.min.x, y}, {std::min(bounds.max.x, rect.max.x), y}, dimmed(colour::amber, 0.55F), 1);
            }
            if (step_ < px(least_named_row)) continue;
            const Message name = row.region == 0 ? tr("registers") : Message(frame.bound().regions[row.region].name);
            const bool has_both = row.round > 0 && has_two_lines;
            const ImVec2 middle(names.min.x, bounds.centre().y);
            const float size = std::min(17.0F, step_ / px(1.4F));
            if (row.round == 0 || has_both)
                fitted_text(middle - px(0, has_both ? 9 : 0), name, row.region == 0 ? Style{size} : mono(size),
                            names.width() - px(8));
            if (row.round > 0)
                fitted_text(middle + px(0, has_both ? 11 : 0), tr("round {}", row.round),
                            {std::min(size, 15.0F), colour::muted}, names.width() - px(8));
        }
    }

    [[nodiscard]] Selection selection_of(const Frame& frame, const Value& value) const {
        const ThreadId thread = frame.trace().block * frame.launch().block_threads() + value.rank;
        if (value.region == 0) return {.thread = thread};
        return {frame.bound().regions[value.region].name, value.element, thread};
    }

    /// Lights what is tied to the cell under the pointer, or else to the selected one.
    void light(const Frame& frame, bool hovered) {
        std::optional<size_t> pointed;
        std::optional<size_t> selected;
        for (size_t index = 0; index < tree_.cells.size(); ++index) {
            const Tree::Cell& cell = tree_.cells[index];
            const Value& value = value_of(cell);
            if (!frame.has_reached(value)) continue;
            if (hovered && rect_of(cell.row, cell.column).has_pointer()) pointed = index;
            if (value.region == frame.focus.region && frame.focus.element == value.element) selected = index;
        }
        // An element has a cell in several rows, and a register has no element, so the click is remembered here.
        if (clicked_ && selection_of(frame, value_of(tree_.cells[*clicked_])) == frame.selected) selected = clicked_;
        if (pointed) frame.offer(selection_of(frame, value_of(tree_.cells[*pointed])), true);
        if (pointed && ImGui::IsMouseReleased(ImGuiMouseButton_Left)) clicked_ = pointed;

        const std::optional<size_t> from = pointed ? pointed : selected;
        if (std::exchange(lit_from_, from) != from) lit_ = from ? cells_tied_to(tree_, *from) : std::vector<bool>();
    }

    [[nodiscard]] bool is_lit(size_t cell) const { return !lit_.empty() && lit_[cell]; }
    [[nodiscard]] bool is_race(const Tree::Cell& reader, const Tree::Cell& source) const {
        const Value& stored = value_of(source);
        return stored.kind == ValueKind::stored && stored.barriers == value_of(reader).barriers &&
               stored.rank / warp_size != value_of(reader).rank / warp_size;
    }

    void draw_links(const Frame& frame, bool lit_ones) const {
        for (size_t index = 0; index < tree_.cells.size(); ++index) {
            const Tree::Cell& cell = tree_.cells[index];
            const float pitch = rows_[cell.row].pitch.x;
            if (!cell.is_used || !frame.has_reached(value_of(cell))) continue;
            for (const size_t from : cell.sources) {
                const Tree::Cell& source = tree_.cells[from];
                if ((is_lit(index) && is_lit(from)) != lit_ones || (!lit_ones && pitch < 1)) continue;
                const ImU32 plain = lit_ones ? colour::text : dimmed(colour::text, lit_.empty() ? 0.5F : 0.25F);
                const ImU32 ink =
                    is_race(cell, source) || value_of(source).kind == ValueKind::unset ? colour::fault : plain;
                const float thickness = lit_ones && pitch > px(12) ? 1.8F : 1;
                const ImVec2 to = rect_of(cell.row, cell.column).top();
                if (source.row >= cell.row) {
                    const ImVec2 start = rect_of(source.row, source.column).top();
                    const ImVec2 peak = (start + to) / 2 - ImVec2(0, step_ * 0.7F);
                    draw_list().AddBezierQuadratic(start, peak, to, ink, px(thickness));
                    continue;
                }
                const ImVec2 turn = rect_of(std::min(source.kept_until, cell.row - 1), source.column).bottom();
                if (source.kept_until > source.row)
                    line(rect_of(source.row, source.column).bottom(), turn, ink, thickness);
                line(turn, to, ink, thickness);
            }
        }
    }

    void draw_cells(const Frame& frame) const {
        for (size_t index = 0; index < tree_.cells.size(); ++index) {
            const Tree::Cell& cell = tree_.cells[index];
            const Value& value = value_of(cell);
            Rect rect = rect_of(cell.row, cell.column);
            rect.max.x = std::max(rect.max.x, rect.min.x + 1);  // A thinner one would show only here and there.
            if (!rect.is_visible()) continue;
            if (value.kind == ValueKind::unset) {
                draw_cell(rect, Look::missed);
                cell_text(rect, "?", colour::text);
                continue;
            }
            if (!frame.has_reached(value)) {
                draw_cell(rect, Look::empty);
                continue;
            }
            const ImU32 owner = frame.thread_colour(selection_of(frame, value).thread.value_or(0));
            const bool is_bright = cell.is_used && (lit_.empty() || lit_[index]);
            const bool has_text = rows_[cell.row].is_close();
            // It stays in its array until it is read, or overwritten.
            for (size_t row = cell.row + 1; row <= cell.kept_until; ++row) {
                if (tree_.rows[row].region != value.region || !has_text) continue;
                draw_cell(rect_of(row, cell.column), Look::idle, owner);
                cell_text(rect_of(row, cell.column), value.text(), colour::muted, widest_[row]);
            }
            const std::optional<size_t> buffer = frame.bound().buffer_of(value.region);
            const bool is_wrong = buffer && value.is_written() && frame.is_wrong(*buffer, value.element);
            draw_cell(rect, is_bright || is_wrong ? Look::solid : Look::dim, is_wrong ? colour::fault : owner);
            if (!value.is_finite()) mark_non_finite(rect, value.text());
            if (has_text)
                cell_text(rect, value.text(), is_bright || is_wrong ? colour::ink : colour::text, widest_[cell.row]);
            if (transcript::is_on() && buffer)
                transcript::add_control(element_name(frame.buffer(*buffer), value.element).str(), rect);
        }
        if (lit_from_) mark_cell(rows_[tree_.cells[*lit_from_].row], tree_.cells[*lit_from_].column);
    }

    /// Where cells are too thin for their values, those of a row with few stand beside them, as far as there is room.
    void label_thin_cells(const Frame& frame, float right_edge) const {
        constexpr size_t most_labelled = 8;
        std::vector<std::map<i64, const Value*>> values(rows_.size());
        for (const Tree::Cell& cell : tree_.cells) {
            if (frame.has_reached(value_of(cell)) && values[cell.row].size() <= most_labelled)
                values[cell.row][cell.column] = &value_of(cell);
        }
        for (size_t row = 0; row < rows_.size() && step_ >= px(least_named_row); ++row) {
            if (rows_[row].is_close() || values[row].size() > most_labelled) continue;
            const Style style = mono(std::min(17.0F, step_ / px(1.4F)));
            std::vector<std::string> run;  // Of neighbouring cells, which share a label.
            for (auto cell = values[row].begin(); cell != values[row].end(); ++cell) {
                run.push_back(cell->second->kind == ValueKind::unset ? "?" : cell->second->text());
                const auto next = std::next(cell);
                if (next != values[row].end() && next->first == cell->first + 1) continue;
                const std::string label = joined(std::exchange(run, {}), ", ");
                const ImVec2 start = rect_of(row, cell->first).right() + px(5, 0);
                const ImVec2 size = text_size(label, style);
                const float end = next == values[row].end() ? right_edge : rect_of(row, next->first).min.x;
                const Rect place = Rect::at(start - ImVec2(0, size.y / 2), size);
                if (place.max.x > std::min(end, right_edge) || !rect_of(row, cell->first).is_visible()) continue;
                fill(place, colour::panel);
                text(start, label, style);
            }
        }
    }

    [[nodiscard]] Footer footer(const Frame& frame) const {
        const ImU32 own = frame.block_colour(frame.trace().block);
        Footer footer{{{Look::solid, tr("new value"), own}}};
        const auto is_kept = [&](const Tree::Cell& cell) {
            return cell.kept_until > cell.row && tree_.rows[cell.row + 1].region == tree_.rows[cell.row].region;
        };
        if (std::ranges::any_of(tree_.cells, is_kept)) footer.legend.push_back({Look::idle, tr("unchanged"), own});
        if (std::ranges::any_of(tree_.cells,
                                [&](const Tree::Cell& cell) { return value_of(cell).kind == ValueKind::unset; }))
            footer.legend.push_back({Look::missed, tr("never stored")});
        if (!lit_.empty()) {
            footer.legend.push_back({Look::dim, tr("not tied to the outlined cell"), own});
        } else if (!std::ranges::all_of(tree_.cells, &Tree::Cell::is_used)) {
            footer.legend.push_back({Look::dim, tr("never used"), own});
        }
        const Message block = capitalised(block_name(frame.launch(), frame.trace().block));
        const Message rounds = counted(tree_.rounds, "round");
        const Message barriers = counted(frame.lineage().barriers, "barrier");
        footer.headline = tree_.additions == 0
                              ? tr("{}: {} and {}.", block, rounds, barriers)
                              : tr("{}: {}, {} and {}.", block, rounds, counted(tree_.additions, "addition"), barriers);
        if (std::ranges::any_of(tree_.rows, &Tree::Row::follows_barrier))
            footer.caption = tr("Orange lines are barriers.");
        if (tree_.truncated) footer.caption += " " + tr("The block is too long to draw to its end.");
        return footer;
    }

    std::shared_ptr<const Replay> replay_;  ///< What `tree_` was worked out from.
    Tree tree_;
    std::vector<size_t> widest_;  ///< By row, the letters of its longest value.
    std::vector<Grid> rows_;
    float step_ = 0;  ///< From one row to the next.
    std::optional<size_t> clicked_;
    std::optional<size_t> lit_from_;
    std::vector<bool> lit_;  ///< By cell. Empty while none is pointed at or selected.
};

bool suits_tree(const DocumentResult& result) {
    const BoundLaunch& bound = result.bound();
    return has_output(result) && !bound.kernel->flat.uses_tensor_cores &&
           (std::ranges::count(bound.regions, Space::shared, &Region::space) > 0 ||
            bound.kernel->flat.waits_for_lanes() || result.pattern == Pattern::tree);
}

}  // namespace

extern const ViewType tree_view{.id = "tree",
                                .title = phrase("Tree"),
                                .accepts = suits_tree,
                                .sentence = brief_sentence,
                                .create = make_view<TreeView>,
                                .zooms = true,
                                .shows_one_block = true,
                                .follows_playback = true,
                                .shows_shared = true};

}  // namespace warplens::ui
