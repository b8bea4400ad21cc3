// One block's data on its way from global memory, through the shared tile, to the output.
#include <cmath>

#include "analysis/trace/tile_flow.h"
#include "ui/views/view.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

constexpr float strip_names_width = 56;
constexpr float phases_height = 34;
constexpr float narrow_below = 680;
constexpr float widest_tile_cell = 58;
constexpr float narrowest_readable_cell = 24.2F;
constexpr float opening_cell = 41;
constexpr float row_margins = 58;  ///< Above the first row and under the last, together.
constexpr float tallest_tile_cell = 48;
constexpr float overview_height = 16;

/// Draws one frame of one block.
class BlockDrawing {
public:
    BlockDrawing(const Frame& frame, const TileFlow& flow, const Gesture& gesture, Camera& camera)
        : frame_(frame),
          detail_(*frame.detail),
          flow_(flow),
          gesture_(gesture),
          camera_(camera),
          output_(frame.output()),
          input_(output_ == 0 ? 1 : 0),
          own_(frame.block_colour(detail_.trace().block)),
          halo_(contrast_to(own_)) {}

    Footer draw(Rect rect) {
        draw_phases(rect.cut_top(px(phases_height)));
        const Rect names = rect.cut_left(px(strip_names_width));
        place_rows(rect);
        if (frame_.is_terse) letters_ = widest_value(frame_, input_, in_.first, in_.columns);
        name_the_row(names, in_, frame_.buffer(input_).name, tr("global"));
        name_the_row(names, out_, frame_.buffer(output_).name, tr("global"));
        if (flow_.tile != 0) name_the_row(names, tile_, frame_.bound().regions[flow_.tile].name, tr("shared"));

        const Clip clip(rect.inset(-px(6), 0));
        draw_input();
        if (flow_.tile != 0) draw_tile();
        draw_sum();
        if (flow_.tile != 0) draw_barrier();
        draw_output();

        Footer footer{.legend = {{Look::solid, tr("centre"), own_}, {Look::solid, tr("halo"), halo_}},
                      .caption = comparison()};
        const bool too_soon = std::ranges::any_of(
            flow_.moves, [](const Move& move) { return move.phase == Phase::sum && move.in_tile && move.is_fault; });
        if (too_soon) footer.legend.push_back({Look::missed, tr("read before it was loaded")});
        return with_faults(frame_, footer);
    }

private:
    [[nodiscard]] bool is_shown(Phase phase, size_t step) const {
        if (frame_.is_stepping()) return step < detail_.steps;
        return frame_.blocks_shown > 0 && phase <= frame_.playback.phase.value_or(Phase::store);
    }
    [[nodiscard]] bool is_shown(const Move& move) const { return is_shown(move.phase, move.step); }
    [[nodiscard]] static bool is_load(const Move& move) { return move.phase <= Phase::halo; }
    [[nodiscard]] ImU32 colour_at(i64 column) const {
        return column < flow_.first_own || column > flow_.last_own ? halo_ : own_;
    }

    [[nodiscard]] std::optional<Phase> current_phase() const {
        if (!frame_.is_stepping()) return frame_.playback.phase.value_or(Phase::store);
        const Step* last = detail_.last_step();
        if (last != nullptr && (last->kind == StepKind::barrier_wait || last->kind == StepKind::barrier_release))
            return Phase::barrier;
        std::optional<Phase> phase;
        for (const Move& move : flow_.moves) {
            if (is_shown(move)) phase = move.phase;
        }
        return phase;
    }

    void draw_phases(Rect bar) {
        constexpr EnumNames<Phase, 5> names{{{Phase::centre, phrase("Load centre")},
                                             {Phase::halo, phrase("Load halo")},
                                             {Phase::barrier, phrase("Barrier")},
                                             {Phase::sum, phrase("Sum")},
                                             {Phase::store, phrase("Store")}}};
        const std::optional<Phase> current = current_phase();
        const float size = bar.width() < px(narrow_below) ? 14 : 17;
        const float gap = size < 17 ? 9 : 16;
        for (size_t index = 0; index < names.size(); ++index) {
            const auto [phase, name] = names[index];
            const bool happens = phase == Phase::barrier ? flow_.barrier_step.has_value()
                                                         : std::ranges::count(flow_.moves, phase, &Move::phase) > 0;
            if (index > 0) draw_icon(bar.left() - px(gap, 0), Icon::forward, colour::line);
            const ImVec2 start = bar.left();
            if (tab(fmt::format("phase:{}", name), bar, fmt::format("{}  {}", index + 1, translated(name)),
                    phase == current, size, happens ? 0 : colour::faint))
                frame_.actions.stop_at(phase);
            if (!happens) line(start, bar.left() - px(2 * gap, 0), colour::faint, 1);
        }
    }

    /// The camera's zoom is the width of a cell, and its x the column in the middle.
    void place_rows(const Rect& rect) {
        i64 low = flow_.first_own;
        i64 high = flow_.last_own;
        for (const Move& move : flow_.moves) {
            low = std::min(low, move.column);
            high = std::max(high, move.column);
        }
        // A spare cell at each end shows where the block stops, but a slide has no room for them.
        const auto span = static_cast<double>(high - low + (frame_.is_terse ? 1 : 3));
        const double fit = std::clamp<double>(rect.width() / span, 0.5, px(widest_tile_cell));
        const double middle = static_cast<double>(low + high + 1) / 2;
        // A wide block opens on its focused thread, close enough to read.
        const double was = camera_.zoom.value_or(fit < px(narrowest_readable_cell) ? px(opening_cell) : fit);
        const double pitch = std::clamp<double>(was * gesture_.zoom, fit, px(widest_tile_cell));
        const double pivot = gesture_.hovered ? gesture_.pivot.x - rect.centre().x : 0;
        double x = (camera_.zoom ? camera_.x : middle) + pivot / was - (pivot + gesture_.drag.x) / pitch;
        const bool opening = !camera_.zoom && gesture_.zoom == 1 && gesture_.drag.x == 0;
        if (!camera_.zoom && frame_.selected.element && frame_.selected.array == frame_.buffer(output_).name)
            x += static_cast<double>(*frame_.selected.element) - middle;
        if (gesture_.zoom > 1 && !gesture_.hovered && frame_.focus.thread)
            x = static_cast<double>(flow_.first_own + frame_.launch().rank_of(*frame_.focus.thread));
        const double slack = std::max(0.0, (span - rect.width() / pitch) / 2);
        camera_ = {opening ? std::nullopt : std::optional(pitch), std::clamp(x, middle - slack, middle + slack)};

        const auto columns = std::max<i64>(1, static_cast<i64>(rect.width() / pitch + 0.01));
        const float height = std::min(px(tallest_tile_cell), rect.height() / 8);
        const auto row = [&](float share) {
            const ImVec2 origin(rect.centre().x - static_cast<float>(pitch * static_cast<double>(columns)) / 2,
                                std::round(rect.min.y + px(22) +
                                           (rect.height() - px(row_margins + desk_or_hall(0, 10)) - height) * share));
            const i64 first = std::llround(camera_.x - static_cast<double>(columns) / 2);
            return Grid{origin, {static_cast<float>(pitch), height}, columns, 1, first};
        };
        in_ = row(0);
        tile_ = row(0.4F);
        out_ = row(1);
    }

    static void name_the_row(const Rect& names, const Grid& row, const std::string& name, const Message& space) {
        fitted_text({names.min.x, row.bounds().centre().y - px(9)}, name, mono(20), names.width() - px(8));
        text({names.min.x, row.bounds().centre().y + px(13)}, space, {14, colour::muted});
    }

    void draw_input() {
        const Region& region = frame_.buffer(input_);
        std::map<i64, ThreadId> readers;
        for (const Move& move : flow_.moves) {
            const std::optional<i64> read = move.phase == Phase::sum && !move.in_tile ? move.column : move.source;
            if (read && is_shown(move)) readers.emplace(*read, move.thread);
        }
        for (i64 index = in_.first; in_.shows(index); ++index) {
            const bool inside = index >= 0 && std::cmp_less(index, region.shape.count);
            const auto reader = readers.find(index);
            const bool read = reader != readers.end();
            if (!inside && !read) continue;
            const Rect cell = in_.cell(index);
            const Look look = read ? Look::solid : Look::empty;
            draw_cell(cell, inside ? look : Look::stray, colour_at(index));
            if (inside && region.contents) {
                const u8* value = region.contents->data() + index * region.shape.element_bytes();
                cell_text(cell, format_element(region.shape, value), read ? colour::ink : colour::muted, letters_);
            }
            frame_.offer({region.name, index, read ? std::optional(reader->second) : std::nullopt},
                         gesture_.hovered && cell.has_pointer());
        }
        mark_focus(in_, frame_.region_of(input_), 0);
    }

    void mark_focus(const Grid& row, u32 region, i64 shift) const {
        if (frame_.focus.region == region && frame_.focus.element) mark_cell(row, *frame_.focus.element + shift);
    }

    void draw_load(const Move& move) {
        if (!move.source || !in_.shows(*move.source)) return;
        const ImVec2 from = in_.cell(*move.source).bottom() + px(0, 3);
        const ImVec2 to = tile_.cell(move.column).top() - px(0, 3);
        const ImU32 plain = move.is_fault ? colour::fault : colour_at(move.column);
        const ImU32 ink = move.thread == frame_.focus.thread ? colour::text : plain;
        const std::string label = fmt::format("t{}", frame_.launch().rank_of(move.thread));
        if (tile_.pitch.x < 4) return;

        // Labels that are wider than a cell take turns at two heights. Wider still, only the focused thread has one.
        const Style style = mono(desk_or_hall(14, 15), ink);
        const float width = text_size(fmt::format("t{}", frame_.launch().block_threads() - 1), style).x + px(5);
        const bool is_labelled = width <= 2 * tile_.pitch.x - px(4) || move.thread == frame_.focus.thread;
        const bool takes_turns = width > tile_.pitch.x;
        const float turn = move.column % 2 == 0 ? 0.3F : 0.7F;
        const ImVec2 middle = from + (to - from) * (takes_turns ? turn : 0.5F);
        const float gap = is_labelled ? px(10) : 0;
        const float thickness = takes_turns ? 1 : 2;
        line(from, middle - ImVec2(0, gap), ink, thickness);
        line(middle + ImVec2(0, gap), to, ink, thickness);
        if (is_labelled) text(middle, label, style, Align::centre);
    }

    void draw_tile() {
        const Region& region = frame_.bound().regions[flow_.tile];
        std::map<i64, const Move*> loads;
        std::set<i64> too_soon;
        for (const Move& move : flow_.moves) {
            if (!move.in_tile || !is_shown(move) || !tile_.shows(move.column)) continue;
            if (is_load(move)) loads[move.column] = &move;
            if (!is_load(move) && move.is_fault) too_soon.insert(move.column);
        }
        for (i64 column = tile_.first; tile_.shows(column); ++column) {
            const i64 index = column - flow_.tile_column;
            if (index < 0 || std::cmp_greater_equal(index, region.shape.count)) continue;
            const Rect cell = tile_.cell(column);
            const auto load = loads.find(column);
            const BlockState::Element* element = detail_.block.find(flow_.tile, index);
            if (too_soon.contains(column)) {
                draw_cell(cell, Look::missed);
            } else if (load != loads.end() || !tile_.is_close()) {
                draw_cell(cell, load != loads.end() ? Look::solid : Look::empty, colour_at(column));
            } else {
                dashed_outline(cell, colour::faint);
            }
            if (load != loads.end()) draw_load(*load->second);
            const bool filled = load != loads.end() && element != nullptr && !too_soon.contains(column);
            cell_text(cell, filled ? format_element(region.shape, element->data.data()) : "?",
                      filled ? colour::ink : colour::text, letters_);
            if (transcript::is_on()) transcript::add_control(element_name(region, index).str(), cell);
            frame_.offer({region.name, index, load != loads.end() ? load->second->thread : frame_.focus.thread},
                         gesture_.hovered && cell.has_pointer());
        }
        mark_focus(tile_, flow_.tile, flow_.tile_column);
    }

    void draw_sum() const {
        const auto is_store = [&](const Move& move) {
            return move.phase == Phase::store && move.thread == frame_.focus.thread;
        };
        const auto store = std::ranges::find_if(flow_.moves, is_store);
        if (store == flow_.moves.end() || !out_.shows(store->column)) return;
        for (const Move& move : flow_.moves) {
            if (move.phase != Phase::sum || move.thread != store->thread || !is_shown(move) || !in_.shows(move.column))
                continue;
            line((move.in_tile ? tile_ : in_).cell(move.column).bottom() + px(0, 3),
                 out_.cell(store->column).top() - px(0, 3), move.is_fault ? colour::fault : colour::text);
        }
    }

    void draw_barrier() const {
        const i64 first = std::max(flow_.tile_column, tile_.first);
        const i64 end = std::min(flow_.tile_column + static_cast<i64>(frame_.bound().regions[flow_.tile].shape.count),
                                 tile_.first + tile_.columns);
        if (first >= end) return;
        const float y = (tile_.bounds().max.y + out_.origin.y) / 2 - px(12);
        const Rect band{{tile_.cell(first).min.x, y - px(15)}, {tile_.cell(end - 1).max.x, y + px(15)}};
        const auto waiting = static_cast<u64>(
            std::ranges::count(detail_.block.threads, BlockState::Activity::waiting, &BlockState::Thread::activity));
        const bool reached = flow_.barrier_step && is_shown(Phase::barrier, *flow_.barrier_step);
        const bool holds = waiting > 0 || (reached && current_phase() == Phase::barrier);
        Message label = flow_.barrier_step ? "__syncthreads()" : tr("no barrier");
        if (waiting > 0) label += tr(": {} of {} wait", waiting, frame_.launch().block_threads());
        const ImU32 unreached = flow_.barrier_step ? colour::faint : colour::fault;
        const ImU32 ink = reached ? colour::text : unreached;
        if (flow_.barrier_step) fill(band, holds ? dimmed(colour::text, 0.22F) : colour::panel, 5);
        if (holds) {
            outline(band, colour::text, 1.5F, 5);
        } else {
            dashed_outline(band, unreached);
        }
        // The label keeps to the side away from the focused thread's lines.
        const bool on_right =
            frame_.launch().rank_of(frame_.focus.thread.value_or(0)) * 2 < frame_.launch().block_threads();
        fitted_text(on_right ? band.right() - px(14, 0) : band.left() + px(14, 0), label, value_style(16, ink),
                    band.width() - px(24), on_right ? Align::right : Align::left);
    }

    /// Sums that are too wide for their cells take turns in two lines under them.
    void draw_sums_below() const {
        const Shape& shape = frame_.buffer(output_).shape;
        const auto values = frame_.textures().values(output_, out_.first, out_.columns);
        for (const Move& move : flow_.moves) {
            if (move.phase != Phase::store || move.is_fault || !is_shown(move) || !out_.shows(move.column)) continue;
            const Rect cell = out_.cell(move.column);
            const Rect place = Rect::at(cell.bottom() + ImVec2(-out_.pitch.x, px(move.column % 2 == 0 ? 2 : 20)),
                                        {2 * out_.pitch.x, px(20)});
            const std::string sum = format_element(shape, &values[(move.column - out_.first) * shape.element_bytes()]);
            cell_text(place, sum, frame_.is_wrong(output_, move.column) ? colour::fault : colour::text);
        }
    }

    void draw_output() {
        // Before the store phase, this block's output is shown as not yet written.
        Frame so_far = frame_;
        if (!frame_.is_stepping() && current_phase() != Phase::store) so_far.blocks_shown = detail_.trace().block;
        buffer_cells(so_far, out_, output_, gesture_.hovered, {.dim_others = true});

        for (const Move& move : flow_.moves) {
            if (move.phase == Phase::store && is_shown(move) && flow_.misled.contains(move.thread))
                mark_cell(out_, move.column, colour::fault);
        }
        if (frame_.is_terse &&
            width_for_letters(widest_value(frame_, output_, out_.first, out_.columns)) > out_.pitch.x) {
            draw_sums_below();
        } else {
            index_labels(out_, 0, static_cast<i64>(frame_.buffer(output_).shape.count));
        }
        mark_accesses(frame_, out_, frame_.region_of(output_));
    }

    [[nodiscard]] std::string comparison() const {
        const std::vector<u64>& reads = detail_.replay->compared_reads;
        const std::string block = capitalised(block_name(frame_.launch(), detail_.trace().block));
        if (reads.size() < 2) return tr("{} makes {}.", block, counted(frame_.lineage().global_reads, "global read"));
        const bool is_compared = std::ranges::count(reads, frame_.lineage().global_reads) > 0;
        if (is_compared)
            return tr("{} makes {} with the full tile, and {} without one.", block, counted(reads[0], "global read"),
                      grouped(reads[1]));
        return tr("{} makes {} here, against {} with the full tile, and {} without one.", block,
                  counted(frame_.lineage().global_reads, "global read"), grouped(reads[0]), grouped(reads[1]));
    }

    const Frame& frame_;
    const BlockDetail& detail_;
    const TileFlow& flow_;
    const Gesture& gesture_;
    Camera& camera_;
    size_t output_;
    size_t input_;
    ImU32 own_;
    ImU32 halo_;
    size_t letters_ = 3;  ///< What the values of the input and the tile are given room for.
    Grid in_;
    Grid tile_;
    Grid out_;
};

/// The whole output in one line, for choosing a block.
void draw_block_place(const Frame& frame, const TileFlow& flow, Rect rect, size_t output, bool hovered) {
    const auto count = static_cast<i64>(frame.buffer(output).shape.count);
    text(rect.cut_left(px(strip_names_width)).left(), tr("blocks"), caption);
    if (count == 0) return;
    const Grid grid{rect.min, {rect.width_of_each(count), rect.height()}, count};
    paint(frame, rect, rect.min,
          render::CellPaint{.common = {.buffer = output}, .pitch = {grid.pitch.x, grid.pitch.y}, .columns = count});
    transcript::add_control("overview", rect);
    if (const auto index = grid.index_at_pointer()) frame.offer({frame.buffer(output).name, index}, hovered);
    if (frame.detail == nullptr || flow.first_own >= count) return;
    outline(Rect{grid.cell(flow.first_own).min, grid.cell(std::min(flow.last_own, count - 1)).max}.inset(-px(3)),
            colour::text, 2);
}

class StagingView final : public ZoomingView {
public:
    Footer draw(const Frame& frame, Rect rect, const Gesture& gesture) override {
        if (frame.detail != nullptr && frame.detail->replay != replay_) {
            replay_ = frame.detail->replay;
            flow_ = tile_flow(frame.bound(), replay_->trace);
        }

        draw_block_place(frame, flow_, rect.cut_bottom(px(heading_row)).cut_top(px(overview_height)), frame.output(),
                         gesture.hovered);
        if (frame.detail != nullptr) return BlockDrawing(frame, flow_, gesture, camera_).draw(rect);
        if (!frame.focus.thread)
            text(rect.centre(), tr("No block writes that element. Choose one on the strip below."), note,
                 Align::centre);
        return with_faults(frame, {});
    }

private:
    std::shared_ptr<const Replay> replay_;  ///< What `flow_` was worked out from.
    TileFlow flow_;
};

bool suits_tile(const DocumentResult& result) {
    const BoundLaunch& bound = result.bound();
    return has_output(result) && main_shape(result).columns == 0 && bound.buffers.size() == 2 &&
           !bound.position.empty();
}

Message reads_sentence(const DocumentResult& result) {
    const bool has_input = main_buffer(result).value_or(0) > 0;
    if (!has_input) return plain_sentence(result);
    return styled_sentence(
        result, {.when_covered = tr("the sums take {}", counted(result.maps.totals[0].reads, "global read"))});
}

}  // namespace

extern const ViewType staging_view{.id = "tile",
                                   .title = phrase("Tile"),
                                   .accepts = suits_tile,
                                   .sentence = reads_sentence,
                                   .create = make_view<StagingView>,
                                   .colouring = Colouring::none,
                                   .zooms = true,
                                   .shows_one_block = true,
                                   .follows_playback = true,
                                   .shows_shared = true};

}  // namespace warplens::ui
