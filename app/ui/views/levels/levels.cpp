// Stacks the levels, and draws the closest: a few threads over the elements that they touch.
#include "ui/views/levels/levels.h"

#include <cmath>

namespace warplens::ui {
namespace {

constexpr float narrowest_cell = 50;
constexpr float widest_cell = 130;
constexpr float formula_height = 44;
constexpr size_t most_letters = 10;

/// `roominess` runs from 0, where only the text fits, to 1.
LevelSizes sizes_at(float roominess) {
    const auto between = [&](float tight, float roomy) { return std::round(px(std::lerp(tight, roomy, roominess))); };
    return {.label = between(18, 24),
            .box = between(27, 46),
            .rail = between(8, 14),
            .funnel = between(15, 52),
            .warps = between(17, 42),
            .cell = between(25, 46),
            .positions = between(25, 34),
            .gap = between(2, 24)};
}

float height_of(const LevelSizes& sizes, size_t buffers, bool has_passes) {
    const float grid = sizes.rail + sizes.label + sizes.box + sizes.funnel;
    const float block = sizes.warps + sizes.label + sizes.funnel / 2;
    constexpr float gap_above_caption = 8;
    const float passes = has_passes ? sizes.label + sizes.box + px(gap_above_caption) : 0;
    return grid + block + sizes.cell + sizes.positions + (sizes.cell + sizes.gap) * static_cast<float>(buffers) +
           passes;
}

void draw_funnel(const Rect& from, const Rect& to, ImU32 ink) {
    const ImU32 tint = translucent(ink, 38);
    draw_list().AddQuadFilled({from.min.x, from.max.y + px(2)}, from.max + px(0, 2), {to.max.x, to.min.y - px(2)},
                              to.min - px(0, 2), tint);
}

/// The position variable's line, with the focused thread's numbers.
void draw_formula(const Frame& frame, const Rect& row) {
    if (frame.detail == nullptr || frame.detail->history.formulas.empty()) return;
    const std::vector<Formula>& formulas = frame.detail->history.formulas;
    const auto longest = std::ranges::max_element(formulas, {}, [](const Formula& it) { return it.terms.size(); });
    std::string sum =
        fmt::format("{} = {} = {} = ", longest->name, written_text(longest->terms), filled_text(longest->terms));
    if (text_size(sum + longest->result, mono(15)).x > row.width())
        sum = fmt::format("{} = {} = ", longest->name, filled_text(longest->terms));
    const Style style = fitted(mono(20), sum + longest->result, row.width());
    text(text(row.left(), sum, style).right(), longest->result,
         mono(style.size, frame.thread_colour(*frame.focus.thread)));
}

/// Whether a row's elements are those that the threads' position variable names, so that it needs no indices.
bool is_under_positions(const Frame& frame, const Strip& threads, const Strip& strip) {
    const auto records = frame.textures().threads(threads.grid.first, threads.grid.columns);
    for (i64 column = 0; column < threads.grid.columns; ++column) {
        if ((records[column].state & thread_has_x) == 0 ||
            static_cast<i32>(records[column].label) != strip.grid.first + column)
            return false;
    }
    return true;
}

/// Whether a buffer's row moves along with the threads. One of a few weights, or of a sum for each block, does not.
bool follows_threads(const Frame& frame, size_t buffer) {
    u64 longest = 0;
    for (size_t other = 0; other < frame.bound().buffers.size(); ++other)
        longest = std::max(longest, frame.buffer(other).shape.count);
    return 4 * frame.buffer(buffer).shape.count >= longest;
}

void draw_buffer(const Frame& frame, const Strip& strip, bool hovered) {
    const Grid& grid = strip.grid;
    fitted_text(grid.bounds().left() - px(12, 0), frame.buffer(*strip.buffer).name, mono(21),
                px(level_names_width - 14), Align::right);
    buffer_cells(frame, grid, *strip.buffer, hovered);
    draw_past_the_end(strip, grid.first + grid.columns);
    mark_accesses(frame, grid, frame.region_of(*strip.buffer));
    if (strip.footroom > 0) index_labels(grid, 0, strip.end, strip.footroom / px(2) + 1);
}

}  // namespace

bool has_levels(const Frame& frame) {
    const LaunchConfig& launch = frame.launch();
    constexpr u64 most_threads = 4096;
    constexpr u64 most_blocks = 1U << 19;  // So that every thread has an id.
    const bool can_be_drawn =
        launch.block.count() <= most_threads && launch.grid.count() <= most_blocks && launch.threads() > 0;
    return main_buffer(frame.result) && !frame.bound().thread_map.by_position &&
           (!frame.bound().refusal || can_be_drawn);
}

void Levels::follow_thread(const Frame& frame) {
    const std::optional<ThreadId> thread = frame.chosen.thread;
    const bool is_replayed =
        thread && frame.detail != nullptr && frame.trace().block == frame.launch().block_of(*thread);
    if (!is_replayed || (replay_ == frame.detail->replay && thread_ == thread)) return;
    replay_ = frame.detail->replay;
    thread_ = thread;

    const BoundLaunch& bound = frame.bound();
    std::map<u32, ElementLists> touched = elements_of_thread(bound, frame.trace(), *thread);
    passes_ = touched[frame.region_of(frame.output())].written;
    passes_.erase(std::ranges::unique(passes_).begin(), passes_.end());

    // A thread that touches nothing stands over the element that its position variable names.
    const ThreadRecord record = frame.textures().threads(*thread)[0];
    const i64 position = (record.state & thread_has_x) != 0 ? i64{static_cast<i32>(record.label)} : *thread;
    const i64 own = passes_.empty() ? position : passes_.front();
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        const ElementLists& lists = touched[frame.region_of(buffer)];
        const std::vector<i64>& elements = lists.written.empty() ? lists.read : lists.written;
        // Of several, as in a stencil, the one straight above its own is the middle.
        const bool takes_own = elements.empty() || std::ranges::count(elements, own) > 0;
        offsets_[bound.buffer(buffer).name] = (takes_own ? own : elements.front()) - *thread;
    }
    if (passes_.empty() || std::ranges::count(passes_, passes_.front() + shift_) == 0) shift_ = 0;
}

i64 Levels::first_element(const Frame& frame, size_t buffer, const Window& window) const {
    const Region& region = frame.buffer(buffer);
    const auto count = static_cast<i64>(region.shape.count);
    // Before the launch, nothing is known of who touches what.
    if (!frame.is_launched()) return 0;
    if (!frame.chosen.thread) return divide_down(frame.chosen.element.value_or(0), window.columns) * window.columns;

    const auto offset = offsets_.find(region.name);
    const i64 first = window.first + shift_ + (offset == offsets_.end() ? 0 : offset->second);
    if (follows_threads(frame, buffer)) return first;
    // The others keep their elements in view, and above all the chosen one.
    const i64 inside = std::clamp<i64>(first, 0, std::max<i64>(count - window.columns, 0));
    if (!frame.chosen.element || frame.chosen.region != frame.region_of(buffer)) return inside;
    return std::clamp<i64>(inside, *frame.chosen.element - window.columns + 1, *frame.chosen.element);
}

Levels::Window Levels::place_window(const Frame& frame, const std::vector<Strip>& strips, float width,
                                    const Gesture& gesture) {
    constexpr u32 sampled = 32;
    const LaunchConfig& launch = frame.launch();
    const u32 size = launch.block_threads();
    const ThreadId thread = frame.chosen.thread.value_or(0);
    const ThreadId block_start = thread - launch.rank_of(thread);

    size_t letters = 1;
    for (const Strip& strip : strips) {
        if (!strip.buffer) continue;
        const i64 near = first_element(frame, *strip.buffer, {thread / sampled * sampled, sampled});
        letters = std::max(
            {letters, widest_value(frame, *strip.buffer, near, sampled), std::to_string(near + sampled).size()});
    }
    zoom_ = std::clamp(zoom_ * static_cast<float>(gesture.zoom), 0.7F, 2.0F);
    const float needed =
        std::max(px(narrowest_cell), width_for_letters(std::min(letters, most_letters)) + px(desk_or_hall(0, 8)));
    const auto fitting =
        static_cast<u32>(std::max(1.0F, width / (needed * (frame.is_terse ? std::max(zoom_, 1.0F) : zoom_))));
    Window window{.columns = std::min(fitting < 8 ? fitting : fitting / 4 * 4, size)};
    window.pitch = std::min(width / static_cast<float>(window.columns), px(widest_cell));

    // The window stays while the thread is in it, and otherwise moves to have that thread near its middle.
    const bool holds_thread = thread - window_start_ < window.columns && window_start_ >= block_start;
    const u32 step = window.columns % 4 == 0 ? 4 : 1;
    const u32 before = std::min(launch.rank_of(thread), (window.columns - 1) / 2 / step * step);
    if (!holds_thread) window_start_ = block_start + (launch.rank_of(thread) - before) / step * step;
    window.first = window_start_ = std::min(window_start_, block_start + size - window.columns);

    // Dragging the cells pulls the next threads into view.
    dragged_ -= gesture.drag.x / window.pitch;
    if (const auto cells = static_cast<i64>(dragged_); cells != 0) {
        dragged_ -= static_cast<float>(cells);
        const auto moved = [&](i64 from) {
            return static_cast<ThreadId>(std::clamp<i64>(from + cells, 0, static_cast<i64>(launch.threads()) - 1));
        };
        if (frame.chosen.thread) {
            window_start_ = moved(window_start_);
            frame.actions.select({.thread = moved(thread)});
        } else {
            frame.actions.select({frame.selected.array, std::max<i64>(frame.chosen.element.value_or(0) + cells, 0)});
        }
    }

    // A chosen element of a later pass brings the rows along to that pass.
    const std::optional<size_t> buffer =
        frame.chosen.element ? frame.bound().buffer_of(frame.chosen.region) : std::nullopt;
    if (buffer && frame.chosen.thread && frame.is_launched() && follows_threads(frame, *buffer)) {
        const i64 column = *frame.chosen.element - first_element(frame, *buffer, window);
        if (column < 0 || column >= window.columns) shift_ += column - (thread - window.first);
    }
    return window;
}

void Levels::draw_passes(const Frame& frame, Rect& area, const LevelSizes& sizes) {
    area.cut_top(sizes.label);
    const Rect row = area.cut_top(sizes.box);
    if (passes_.empty() || thread_ != frame.chosen.thread) return;
    const Region& region = frame.buffer(frame.output());
    const auto count = static_cast<u32>(passes_.size());
    const auto current = static_cast<u32>(std::ranges::find(passes_, passes_.front() + shift_) - passes_.begin());
    name_level(row, tr("thread {}", frame.launch().rank_of(*thread_)),
               counted(count, "pass") + (replay_->trace.truncated ? "+" : ""));

    const float box_width = width_for_letters(element_name(region, passes_.back()).str().size() + 1);
    const std::optional<u32> chosen = current < count ? std::optional(current) : std::nullopt;
    const std::vector<Stretch> stretches = fold_around(centre_pass_, chosen, count, {}, row.width() / box_width - 1);

    const std::vector<Rect> places = place_stretches(stretches, row, box_width);
    for (size_t index = 0; index < stretches.size(); ++index) {
        const Stretch& stretch = stretches[index];
        const Rect& box = places[index];
        const u32 pass = stretch.first + stretch.count / 2;
        const Contact contact = touch(fmt::format("pass {}", pass), box);
        if (contact.clicked) {
            shift_ = passes_[pass] - passes_.front();
            frame.actions.select({region.name, passes_[pass], thread_});
        }
        if (stretch.is_fold()) {
            draw_fold(box, {tr("{} more", grouped(stretch.count)), "+" + grouped(stretch.count)}, colour::faint,
                      contact.hovered);
            continue;
        }
        const ImU32 ink = frame.colour_by == ColourBy::pass ? rgb(palette::owners[pass % palette::owners.size()])
                                                            : frame.thread_colour(*thread_);
        draw_cell(box, pass == current ? Look::solid : Look::dim, ink);
        text(box.centre(), element_name(region, passes_[pass]),
             value_style(15, pass == current ? colour::ink : colour::text), Align::centre);
        if (pass == current) outline(box.inset(-px(2)), colour::text, 2.5F, 6);

        Message label = tr("pass {}", grouped(pass));
        const Style style{desk_or_hall(14, 15), colour::muted};
        const Message with_step = pass == 0 ? label : label + fmt::format(": {:+}", passes_[pass] - passes_[pass - 1]);
        if (text_size(with_step, style).x + px(6) <= box.width()) label = with_step;
        fitted_text(box.min + ImVec2(px(2), -sizes.label / 2 - px(1)), label, style, box.width() - px(4));
    }
}

Footer Levels::draw(const Frame& given, Rect rect, const Gesture& gesture) {
    // The levels always follow some thread: before the launch the first, and while it is played the latest block's.
    Frame frame = given;
    const LaunchConfig& launch = frame.launch();
    if (!frame.is_launched() && !frame.chosen.thread) frame.chosen.thread = 0;
    if (frame.playback.blocks && frame.blocks_shown > 0 && frame.blocks_shown <= launch.grid.count())
        frame.chosen = {.thread = (frame.blocks_shown - 1) * launch.block_threads()};
    follow_thread(frame);
    const Clip clip(rect.inset(-px(10), -px(8)));
    rect.cut_left(px(level_names_width));
    rect.cut_right(px(4));

    // Inputs that there is no room for are left out, from the last up.
    std::vector<Strip> strips = strips_of(frame);
    const bool has_passes = frame.result.maps.totals[frame.output()].passes > 1;
    const auto height_at = [&](float roominess) {
        return height_of(sizes_at(roominess), strips.size() - 1, has_passes) + expected_height(frame);
    };
    const size_t all_strips = strips.size();
    while (strips.size() > 2 && height_at(0) > rect.height()) strips.erase(strips.end() - 2);

    const Window window = place_window(frame, strips, rect.width(), gesture);
    const float left = std::round(rect.centre().x - window.pitch * static_cast<float>(window.columns) / 2);
    for (Strip& strip : strips)
        strip.grid = {{left, 0},
                      {window.pitch, 1},
                      window.columns,
                      1,
                      strip.buffer ? first_element(frame, *strip.buffer, window) : window.first};

    // Indices go under each row that is not in line with the positions, or with the row under it.
    float labels = 0;
    for (size_t index = 1; index < strips.size(); ++index) {
        const bool is_like_next = index + 1 < strips.size() && strips[index].grid.first == strips[index + 1].grid.first;
        if (is_like_next || (frame.chosen.thread && is_under_positions(frame, strips[0], strips[index]))) continue;
        labels += strips[index].footroom = px(small_row);
    }
    const bool has_formula = !frame.is_terse && !has_passes && height_at(0.3F) + px(formula_height) < rect.height();
    const float room = rect.height() - labels - (has_formula ? px(formula_height) : 0);
    const float roominess = std::clamp((room - height_at(0) - px(4)) / (height_at(1) - height_at(0)), 0.0F, 1.25F);
    const LevelSizes sizes = sizes_at(roominess);
    rect.cut_top(std::max(0.0F, room - height_at(roominess)) / 2);

    const std::optional<u32> block =
        frame.chosen.thread ? std::optional(launch.block_of(*frame.chosen.thread)) : std::nullopt;
    const std::optional<Rect> box = draw_grid_level(frame, rect, sizes, block, centre_block_);
    rect.cut_top(sizes.funnel);
    const Rect bar = rect.cut_top(sizes.warps, sizes.label + sizes.funnel / 2);
    // In a later pass the positions would be those of the first, so the indices stand there instead.
    const bool shows_positions = shift_ == 0 && frame.is_launched();
    strips[0].footroom = shows_positions ? sizes.positions : 0;
    for (Strip& strip : strips) {
        strip.grid.origin.y = rect.cut_top(sizes.cell, strip.buffer ? strip.footroom + sizes.gap
                                                                    : std::max(strip.footroom, sizes.gap + px(4)))
                                  .min.y;
        strip.grid.pitch.y = sizes.cell;
    }

    const Grid& threads = strips[0].grid;
    if (block && box) {
        draw_funnel(*box, bar, frame.block_colour(*block));
        draw_funnel(draw_block_level(frame, bar, sizes, *block, launch.rank_of(window.first), window.columns),
                    threads.bounds(), frame.block_colour(*block));
        fitted_text(threads.bounds().left() - px(12, 0), launch.block.rank() == 1 ? "threadIdx.x" : tr("thread"),
                    mono(14, colour::muted), px(level_names_width - 8), Align::right);
        thread_cells(frame, threads, gesture.hovered);
        if (shows_positions) draw_positions(frame, strips[0]);
        if (frame.focus.thread) mark_cell(threads, *frame.focus.thread);
    } else {
        text(threads.bounds().centre(), tr("No thread touches the chosen element."), {18, colour::muted},
             Align::centre);
    }
    for (const Strip& strip : std::span(strips).subspan(1)) draw_buffer(frame, strip, gesture.hovered);
    draw_links(frame, strips);
    draw_expected(frame, strips.back(), rect.cut_top(expected_height(frame)).min.y);
    if (has_passes) draw_passes(frame, rect, sizes);
    // While the launch plays, the cells follow its blocks and not the selected thread.
    if (has_formula && !frame.playback.blocks) draw_formula(frame, rect.cut_top(px(formula_height)));

    Footer footer = strips_footer(frame);
    if (strips.size() < all_strips)
        footer.caption += " " + tr("Left out for lack of room: {}.", counted(all_strips - strips.size(), "array"));
    return footer;
}

}  // namespace warplens::ui
