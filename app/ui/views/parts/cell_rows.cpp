#include "ui/views/parts/cell_rows.h"

#include <charconv>

#include <cmath>

#include "ui/views/parts/tie_marks.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

struct Label {
    i64 index = 0;
    std::string value;
    ImU32 ink = 0;
};

/// The shaders show whole blocks. What the stepping block has done so far is drawn over them.
void draw_progress(const Frame& frame, const Grid& grid, u32 region, bool shows_writes) {
    const auto& elements = frame.detail->block.elements;
    const auto end = elements.lower_bound({region, grid.first + grid.count()});
    for (auto entry = elements.lower_bound({region, grid.first}); entry != end; ++entry) {
        const BlockState::Element& element = entry->second;
        const Rect cell = grid.cell(entry->first.second);
        if (element.stray) {
            draw_cell(cell, Look::stray);
        } else if (element.writer) {
            draw_cell(cell, element.writes > 1 ? Look::rewritten : Look::solid, frame.thread_colour(*element.writer));
        } else if (element.reader && !shows_writes) {
            draw_cell(cell, Look::dim, frame.thread_colour(*element.reader));
        }
    }
}

void draw_values(const Frame& frame, const Grid& grid, size_t buffer, const CellStyle& style) {
    const Region& region = frame.buffer(buffer);
    const u64 size = region.shape.element_bytes();
    const auto count = static_cast<u64>(grid.count());
    const auto values = frame.textures().values(buffer, grid.first, count);
    const auto records = frame.textures().writes(buffer, grid.first, count);
    const bool names_readers = style.label == CellLabel::thread && !shows_writers(frame, buffer);
    const bool counts_reads = frame.colour_by == ColourBy::reads && !shows_writers(frame, buffer);
    const auto readers = frame.textures().reads(buffer, grid.first, names_readers || counts_reads ? count : 0);
    std::vector<Label> labels;
    size_t widest = 0;
    for (i64 index = std::max<i64>(grid.first, 0); grid.shows(index) && std::cmp_less(index, region.shape.count);
         ++index) {
        const std::optional<ThreadId> writer = writer_of(records[index - grid.first]);
        const BlockState::Element* stepped =
            frame.is_stepping() ? frame.detail->block.find(frame.region_of(buffer), index) : nullptr;
        Label label{index, "", colour::text};
        if (stepped != nullptr && stepped->writer) {
            label = {index, format_element(region.shape, stepped->data.data()), colour::ink};
        } else if (frame.has_run(writer)) {
            label = {index, format_element(region.shape, &values[(index - grid.first) * size]),
                     style.dim_others && writer != frame.focus.thread ? colour::text : colour::ink};
        } else if (region.contents) {
            label.value = format_element(region.shape, region.contents->data() + index * size);
        }
        if (counts_reads) {
            const ReadRecord& reads = readers[index - grid.first];
            const bool is_read = frame.has_run(reader_of(reads));
            label = {index, is_read || reads.count == 0 ? std::to_string(reads.count) : "",
                     is_read ? colour::ink : colour::muted};
        } else if (frame.colour_by == ColourBy::reads) {
            label.value.clear();  // Among counts, a value would pass for one.
        } else if (style.label != CellLabel::value) {
            const auto columns = static_cast<i64>(region.shape.columns);
            const std::optional<ThreadId> owner = names_readers ? reader_of(readers[index - grid.first]) : writer;
            const bool is_in_slice = style.slice_rows > 0 && style.label == CellLabel::position;
            const i64 y = is_in_slice ? index / columns % style.slice_rows : index / columns;
            label.value = cell_label(frame, style.label, index % columns, y, columns, owner);
        }
        if (const render::Marks* marks = frame.colour_by == ColourBy::value ? frame.textures().marks(buffer) : nullptr)
            label.ink =
                marks->share_at(index) > 0.45 || marks->at(index) == render::Mark::wrong ? colour::ink : colour::white;
        // With fewer digits, a wrong value could read as the right one.
        if (is_float(region.shape.type))
            label.value =
                rounded_to_fit(label.value, frame.is_wrong(buffer, index) ? std::max(grid.pitch.x, width_for_letters(4))
                                                                          : grid.pitch.x);
        widest = std::max(widest, label.value.size());
        labels.push_back(label);
        if (transcript::is_on()) transcript::add_control(element_name(region, index).str(), grid.cell(index));
    }
    // Half a number would read as another.
    const Rect seen = Rect{draw_list().GetClipRectMin(), draw_list().GetClipRectMax()}.inset(-2);
    for (const Label& label : labels) {
        const Rect cell = grid.cell(label.index);
        if (seen.encloses(cell)) cell_text(cell, label.value, label.ink, widest);
    }
}

render::CellPaint paint_for(const Frame& frame, const Grid& grid, render::CellKind kind, size_t buffer) {
    return {.common = {.buffer = buffer},
            .kind = kind,
            .pitch = {grid.pitch.x, grid.pitch.y},
            .columns = grid.columns,
            .first = grid.first,
            .one_colour = is_too_fine(frame, grid)};
}

}  // namespace

Rect Grid::cell(i64 index) const {
    const i64 row = divide_down(index - first, columns);
    const ImVec2 place = to_vec(index - first - row * columns, row);
    const float least = std::min(pitch.x, pitch.y);
    return Rect::at(origin + place * pitch, pitch).inset(least < 5 ? 0 : std::min(least * 0.06F, px(1.5F)));
}

std::optional<i64> Grid::index_at(ImVec2 point) const {
    if (!bounds().contains(point)) return std::nullopt;
    const ImVec2 place = (point - origin) / pitch;
    return first + static_cast<i64>(place.y) * columns + std::min(static_cast<i64>(place.x), columns - 1);
}

void mark_cell(const Grid& grid, i64 index, ImU32 ink) {
    if (!grid.shows(index)) return;
    const Rect cell = grid.cell(index);
    const float grow = std::max(px(2), px(4) - cell.width() / 2);
    outline(cell.inset(-grow + px(1)), colour::ink, 3, 5);
    outline(cell.inset(-grow), ink, grid.is_close() ? 2.5F : 1.5F, 5);
}

void mark_accesses(const Frame& frame, const Grid& grid, u32 region) {
    if (frame.ties != nullptr) {
        mark_ties(frame, grid, region);
    } else if (frame.shows_accesses()) {
        for (const ElementAccess& access : frame.detail->history.accesses) {
            if (access.region == region) mark_cell(grid, access.element);
        }
    }
    if (frame.focus.region == region && frame.focus.element) mark_cell(grid, *frame.focus.element);
}

std::string cell_label(const Frame& frame, CellLabel label, i64 x, i64 y, i64 columns, std::optional<ThreadId> owner) {
    if (label == CellLabel::position) return fmt::format("{},{}", x, y);
    if (label == CellLabel::index) return std::to_string(y * columns + x);
    if (frame.bound().refusal || !frame.has_run(owner)) return "";
    const Dim3 block = frame.launch().block;
    const Dim3 thread = block.at(frame.launch().rank_of(*owner));
    if (block.rank() == 1 && frame.launch().grid.rank() == 1) return std::to_string(thread.x);
    return fmt::format("{},{}", thread.x, thread.y) + (block.rank() == 3 ? fmt::format(",{}", thread.z) : "");
}

size_t widest_value(const Frame& frame, size_t buffer, i64 first, i64 count) {
    const Shape& shape = frame.buffer(buffer).shape;
    const auto values = frame.textures().values(buffer, first, count);
    size_t widest = 1;
    for (i64 index = 0; index < count; ++index)
        widest = std::max(widest, format_element(shape, &values[index * shape.element_bytes()]).size());
    return widest;
}

bool shows_writers(const Frame& frame, size_t buffer) {
    const BufferTotals& totals = frame.result.maps.totals[buffer];
    if (frame.colour_by == ColourBy::reads && totals.reads > 0) return false;
    return totals.writes > 0 || !frame.buffer(buffer).contents || totals.reads == 0;
}

bool is_too_fine(const Frame& frame, const Grid& grid) {
    constexpr float narrowest_stripe = 2.5F;
    if (frame.colour_by >= ColourBy::pass || frame.bound().refusal) return false;
    const u32 block = frame.launch().block.x;
    const u32 warp = std::min(block, warp_size);
    const u32 stripe = frame.colour_by == ColourBy::block ? block : (frame.colour_by == ColourBy::warp ? warp : 1);
    return grid.pitch.x * static_cast<float>(stripe) < narrowest_stripe;
}

void buffer_cells(const Frame& frame, const Grid& grid, size_t buffer, bool hovered, const CellStyle& style) {
    const Region& region = frame.buffer(buffer);
    const BufferTotals& totals = frame.result.maps.totals[buffer];
    const bool shows_writes = shows_writers(frame, buffer);
    render::CellPaint cells =
        paint_for(frame, grid, shows_writes ? render::CellKind::writers : render::CellKind::readers, buffer);
    cells.dim_others = style.dim_others;
    paint(frame, grid.bounds(), grid.origin, cells);
    if (frame.is_stepping()) draw_progress(frame, grid, frame.region_of(buffer), shows_writes);
    if (grid.is_close()) draw_values(frame, grid, buffer, style);

    const std::optional<i64> index = grid.index_at_pointer();
    if (index && std::cmp_less_equal(-*index, totals.strays_before) &&
        std::cmp_less(*index, region.shape.count + totals.strays_after)) {
        frame.offer({region.name, index}, hovered);
    }
}

void draw_stepping_thread(const Frame& frame, const Rect& cell, u32 rank) {
    using Activity = BlockState::Activity;
    const ThreadId thread = frame.trace().block * frame.launch().block_threads() + rank;
    const Step* last = frame.detail->last_step();
    const Activity activity = frame.detail->block.threads[rank].activity;
    const ImU32 owner = frame.thread_colour(thread);
    if (activity == Activity::waiting) {
        fill(cell, dimmed(colour::text, 0.82F), 2);
        const ImVec2 bar = ImVec2(std::max(1.0F, cell.width() * 0.13F), cell.height() * 0.44F);
        for (const float side : {-1.5F, 0.5F})
            fill(Rect::at(cell.centre() + ImVec2(side * bar.x, -bar.y / 2), bar), colour::panel);
    } else if (activity == Activity::running) {
        draw_cell(cell, last != nullptr && takes_part(*last, thread) ? Look::solid : Look::idle, owner);
    } else {
        draw_cell(cell, activity == Activity::done ? Look::dim : Look::empty, owner);
    }
}

void thread_cells(const Frame& frame, const Grid& grid, bool hovered) {
    const LaunchConfig& launch = frame.launch();
    const bool is_refused = frame.bound().refusal.has_value();
    const i64 threads = is_refused ? static_cast<i64>(launch.threads()) : frame.bound().thread_map.width;
    if (!is_refused) paint(frame, grid.bounds(), grid.origin, paint_for(frame, grid, render::CellKind::threads, 0));
    // A launch that is refused has no map of its threads.
    for (i64 thread = grid.first; is_refused && grid.shows(thread); ++thread) draw_cell(grid.cell(thread), Look::empty);
    // The first thread of the stepping block; without one, past the last thread.
    const i64 stepping = frame.is_stepping() ? i64{frame.trace().block} * launch.block_threads() : threads;
    const auto is_stepped = [&](i64 thread) {
        return thread >= stepping && thread < stepping + launch.block_threads();
    };
    for (i64 thread = stepping; thread < threads && is_stepped(thread); ++thread) {
        if (grid.shows(thread)) draw_stepping_thread(frame, grid.cell(thread), static_cast<u32>(thread - stepping));
    }
    const auto records = frame.textures().threads(grid.first, grid.is_close() ? grid.count() : 0);
    const i64 labels_end = std::min(threads, grid.first + static_cast<i64>(records.size()));
    for (i64 index = std::max<i64>(grid.first, 0); index < labels_end; ++index) {
        const auto thread = static_cast<ThreadId>(index);
        bool bright = frame.has_run(thread) && (records[index - grid.first].state & thread_worked) != 0;
        if (is_stepped(index)) {
            const BlockState::Activity activity = frame.detail->block.threads[launch.rank_of(thread)].activity;
            if (activity == BlockState::Activity::waiting) continue;
            bright = activity == BlockState::Activity::running && takes_part(*frame.detail->last_step(), thread);
        }
        const size_t widest = std::to_string(launch.block_threads() - 1).size();
        cell_text(grid.cell(index), std::to_string(launch.rank_of(thread)), bright ? colour::ink : colour::text,
                  widest);
        if (transcript::is_on()) transcript::add_control(fmt::format("thread {}", thread), grid.cell(index));
    }
    const std::optional<i64> index = grid.index_at_pointer();
    if (index && *index >= 0 && *index < threads) frame.offer({.thread = static_cast<ThreadId>(*index)}, hovered);
}

void index_labels(const Grid& grid, i64 begin, i64 end, float drop) {
    begin = std::max(begin, grid.first);
    end = std::min(end, grid.first + grid.columns);
    const Style style = value_style(14, colour::muted);
    const float width =
        std::max(text_size(std::to_string(begin), style).x, text_size(std::to_string(end - 1), style).x) + px(7);
    const auto step = static_cast<i64>(std::bit_ceil(static_cast<u64>(std::ceil(width / grid.pitch.x))));
    // From the first multiple of `step` that is not below `begin`.
    for (i64 index = -divide_down(-begin, step) * step; index < end; index += step) {
        const ImVec2 place = grid.cell(index).bottom() + px(0, drop);
        if (place.x + width / 2 <= grid.bounds().max.x + px(8))
            text(place, std::to_string(index), style, Align::centre);
    }
}

}  // namespace warplens::ui
