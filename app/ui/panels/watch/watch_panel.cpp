// What is watched, in every thread of the stopped block: as rows under the threads, or as grids in the block's shape.

#include "ui/panels/panels.h"
#include "ui/views/parts/cell_rows.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

constexpr float watch_names_width = 150;
constexpr float tallest_watch_row = 42;
constexpr float overview_height = 9;
constexpr float layout_choice_width = 150;

class WatchPainter {
public:
    WatchPainter(Watching& watching, const Frame& frame, const BlockStop& stop)
        : watching_(watching),
          frame_(frame),
          stop_(stop),
          rows_(frame.watch->rows),
          threads_(frame.launch().block_threads()),
          first_thread_(stop.block * threads_) {}

    void draw_rows(Rect& area, float most_height) const {
        Rect cells = area;
        cells.cut_left(px(watch_names_width));
        size_t letters = std::to_string(threads_ - 1).size();
        for (const WatchDetail::Watched& row : rows_) letters = std::max(letters, letters_of(row.values));
        const auto fitting =
            static_cast<u32>(std::max(1.0F, cells.width() / width_for_letters(std::min<size_t>(letters, 7))));
        const u32 columns = std::min(threads_, fitting < 8 ? fitting : fitting / 4 * 4);
        const u32 first =
            std::min(frame_.launch().rank_of(frame_.chosen.thread.value_or(0)) / columns * columns, threads_ - columns);
        const float overview = columns < threads_ ? px(overview_height) : 0;
        const float height =
            std::min(px(tallest_watch_row), most_height / static_cast<float>(rows_.size() + 1) - overview);
        const auto next_row = [&](Rect& name) {
            Rect row = area.cut_top(height);
            name = row.cut_left(px(watch_names_width));
            return Grid{row.min, {std::min(row.width_of_each(columns), px(96)), height}, columns, 1, first};
        };
        Rect name;
        const Grid heads = next_row(name);
        text(name.right() - px(12, 0), tr("thread"), caption, Align::right);
        draw_threads(heads);
        for (const WatchDetail::Watched& row : rows_) {
            const Grid grid = next_row(name);
            draw_name(row.watch, name.inset(px(6), 0), Align::right);
            draw_values(row, grid);
            if (overview > 0) draw_overview(row, area.cut_top(overview), grid);
        }
        if (const std::optional<u32> rank = focused_rank(); rank && heads.shows(*rank))
            outline(Rect{heads.cell(*rank).min, {heads.cell(*rank).max.x, area.min.y - overview}}.inset(-px(1.5F)),
                    colour::text, 2, 5);
    }

    void draw_grids(Rect& area, float most_height) const {
        const Dim3 block = frame_.launch().block;
        const u32 columns = block.rank() > 1 ? block.x : std::min(threads_, threads_ > 256 ? warp_size : warp_size / 2);
        const auto rows = static_cast<i64>(divide_up(threads_, columns));
        const float width = std::min(area.width_of_each(std::max<size_t>(rows_.size(), 1)),
                                     px(60) * static_cast<float>(columns) + px(14));
        const float pitch = (width - px(14)) / static_cast<float>(columns);
        const float height =
            std::min({pitch, px(tallest_watch_row), (most_height - px(name_row)) / static_cast<float>(rows)});
        Rect band = area.cut_top(px(name_row) + height * static_cast<float>(rows));
        for (const WatchDetail::Watched& row : rows_) {
            Rect pane = band.cut_left(width);
            Rect title = pane.cut_top(px(name_row));
            title.cut_right(px(14));
            const std::optional<u32> rank = focused_rank();
            const Grid grid{pane.min, {std::min(pitch, 3 * height), height}, columns, rows};
            const bool has_value = rank && !row.values[*rank].text.empty();
            draw_name(row.watch, title, Align::left, has_value ? ": " + row.values[*rank].text : "");
            draw_values(row, grid);
            if (rank) mark_cell(grid, *rank);
        }
    }

private:
    static size_t letters_of(const std::vector<WatchValue>& values) {
        return std::ranges::max(values, {}, [](const WatchValue& it) { return it.text.size(); }).text.size();
    }

    [[nodiscard]] std::optional<u32> focused_rank() const {
        const std::optional<ThreadId> thread = frame_.focus.thread;
        return thread && *thread - first_thread_ < threads_ ? std::optional(*thread - first_thread_) : std::nullopt;
    }

    void offer_threads(const Grid& grid) const {
        if (const std::optional<i64> rank = grid.index_at_pointer(); rank && *rank < threads_)
            frame_.offer({.thread = first_thread_ + static_cast<u32>(*rank)}, ImGui::IsWindowHovered());
    }

    void draw_name(const Watch& watch, const Rect& rect, Align align, const std::string& value = "") const {
        const Contact contact = touch("unwatch " + watch.text, rect);
        hint(tr("Click to stop watching {}", watch.text));
        fitted_text(align == Align::left ? rect.left() : rect.right() - px(6, 0), abridged(watch.text, 26) + value,
                    mono(17, contact.hovered ? colour::muted : colour::text), rect.width() - px(6), align);
        if (contact.clicked) std::erase(watching_.watches, watch);
    }

    void draw_threads(const Grid& grid) const {
        for (auto rank = static_cast<u32>(grid.first); grid.shows(rank); ++rank) {
            const Look look = stop_.has_arrived(rank) ? Look::solid : Look::idle;
            const ImU32 own = frame_.thread_colour(first_thread_ + rank);
            draw_cell(grid.cell(rank), look, own == colour::pink ? colour::violet : own);
            const Dim3 index = frame_.launch().block.at(rank);
            cell_text(grid.cell(rank),
                      frame_.launch().block.rank() == 2 ? fmt::format("{},{}", index.x, index.y) : std::to_string(rank),
                      ink_on(look), 3);
        }
        offer_threads(grid);
    }

    [[nodiscard]] ImU32 ground_of(const WatchValue& value, u32 rank) const {
        if (value.is_odd) return colour::pink;
        if (!stop_.has_arrived(rank) || value.text.empty()) return dimmed(colour::text, 0.025F);
        return value.text == "true" ? dimmed(colour::good, 0.35F) : colour::empty;
    }

    void draw_values(const WatchDetail::Watched& row, const Grid& grid) const {
        const size_t widest = std::min<size_t>(letters_of(row.values), 5);
        double lowest = HUGE_VAL;
        double highest = -HUGE_VAL;
        for (const WatchValue& value : row.values) {
            if (value.text.empty() || !std::isfinite(value.number)) continue;
            lowest = std::min(lowest, value.number);
            highest = std::max(highest, value.number);
        }
        for (auto rank = static_cast<u32>(grid.first); grid.shows(rank) && rank < threads_; ++rank) {
            const WatchValue& value = row.values[rank];
            const ImU32 ink = stop_.has_arrived(rank) ? colour::text : colour::faint;
            ImU32 ground = ground_of(value, rank);
            // With no room for the numbers, a higher one is brighter.
            if (!grid.is_close() && ground == colour::empty && value.text != "false" && highest > lowest)
                ground = dimmed(colour::accent,
                                0.12F + 0.7F * static_cast<float>(std::isfinite(value.number)
                                                                      ? (value.number - lowest) / (highest - lowest)
                                                                      : 1));
            fill(grid.cell(rank), ground, grid.is_close() ? 4 : 0);
            cell_text(grid.cell(rank), value.text.empty() ? "–" : rounded_to_fit(value.text, grid.pitch.x),
                      value.is_odd ? colour::ink : ink, widest);
            if (transcript::is_on() && value.is_odd)
                transcript::add_control(fmt::format("odd {} in thread {}", row.watch.text, rank), grid.cell(rank));
        }
        offer_threads(grid);
    }

    /// The whole block in a thin bar, so that an odd thread shows although it is not among the cells.
    void draw_overview(const WatchDetail::Watched& row, const Rect& strip, const Grid& cells) const {
        const Grid grid{
            {cells.origin.x, strip.min.y}, {cells.bounds().width_of_each(threads_), strip.height() - px(3)}, threads_};
        for (u32 rank = 0; rank < threads_; ++rank)
            fill(Rect::at(grid.cell(rank).min, grid.pitch), ground_of(row.values[rank], rank));
        outline({grid.cell(cells.first).min, grid.cell(cells.first + cells.columns - 1).max}, colour::muted, 1, 1);
        for (u32 rank = 0; rank < threads_; ++rank) {
            if (row.values[rank].is_odd)
                fill(Rect::at(grid.cell(rank).min, {std::max(grid.pitch.x, px(3)), grid.pitch.y}), colour::pink);
        }
        offer_threads(grid);
    }

    Watching& watching_;
    const Frame& frame_;
    const BlockStop& stop_;
    const std::vector<WatchDetail::Watched>& rows_;
    u32 threads_;
    ThreadId first_thread_;
};

}  // namespace

void watch_panel(Workspace& workspace, const Frame& frame, Rect& area) {
    const BlockStop* stop = frame.stop();
    if (stop == nullptr) return;
    Watching& watching = workspace.watching;
    const float most_height = area.height() * 0.36F;
    Rect title = area.cut_top(px(control_height), px(4));
    bool shows_grids = watching.shows_grids.value_or(frame.launch().block.rank() > 1);
    if (choose(shows_grids, segmented, "watch layout", title.cut_right(px(layout_choice_width), px(8)).inset(0, px(2)),
               {phrase("Row"), phrase("Grid")}))
        watching.shows_grids = shows_grids;
    take_left(title, tr("Watched in {}", block_name(frame.launch(), stop->block)), heading, 14);
    sentence(title,
             frame.watch->rows.empty() ? tr("Click a variable or a condition in the code.")
                                       : tr("Pink: unlike the other threads. Faint: not at this line."),
             caption);
    const WatchPainter painter(watching, frame, *stop);
    if (shows_grids && !frame.watch->rows.empty()) {
        painter.draw_grids(area, most_height);
    } else {
        painter.draw_rows(area, most_height);
    }
    Rect rule = area.cut_top(px(text_row + 6));
    take_left(rule, tr("The arrays, once the launch has ended"), {14, colour::muted}, 10);
    line(rule.left(), rule.right(), colour::line, 1);
}

}  // namespace warplens::ui
