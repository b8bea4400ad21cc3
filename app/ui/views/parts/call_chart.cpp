#include "ui/views/parts/call_chart.h"

#include <ranges>
#include "base/text.h"
#include "core/finding.h"
#include "ui/views/parts/host_steps.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

using Use = ArrayUse::Kind;

constexpr float names_width = 124;
constexpr float calls_height = 58;
constexpr float least_call_width = 112;
constexpr float most_call_width = 190;
constexpr float least_array_height = 34;
constexpr float most_array_height = 72;
constexpr float group_title_height = 28;
constexpr float group_gap = 14;
constexpr float box_height = 34;

// With the calls running downwards.
constexpr float calls_width = 170;
constexpr float names_height = 54;
constexpr float most_call_height = 52;
constexpr size_t most_arrays_across = 3;

ImU32 colour_of(u32 producer) {
    return producer == 0 ? colour::accent : rgb(palette::owners.at(1 + (producer - 1) % 3));
}

/// Where everything goes.
struct Layout {
    bool runs_down = false;
    Rect body;
    ImVec2 scrolled;
    float call_pitch = 0;
    float array_pitch = 0;
    size_t host_rows = 0;
    size_t rows = 0;

    /// Its start along the arrays' axis, from that of the body.
    [[nodiscard]] float offset_of(size_t row) const {
        const bool follows_host = host_rows > 0 && row >= host_rows;
        const float titles = runs_down ? 0 : px(group_title_height) * (follows_host ? 2.0F : 1.0F);
        return array_pitch * static_cast<float>(row) + titles + (follows_host ? px(group_gap) : 0);
    }
    [[nodiscard]] Rect cell(size_t call, size_t row) const {
        const float along = call_pitch * static_cast<float>(call);
        return runs_down ? Rect::at(body.min - scrolled + ImVec2(offset_of(row), along), {array_pitch, call_pitch})
                         : Rect::at(body.min - scrolled + ImVec2(along, offset_of(row)), {call_pitch, array_pitch});
    }
    [[nodiscard]] Rect box(size_t call, size_t row) const {
        const Rect whole = cell(call, row);
        return whole.inset(px(runs_down ? 18 : 6), std::max(px(2), (whole.height() - px(box_height)) / 2));
    }
};

Layout lay_out(const FoldedCalls& folded, Rect rect) {
    Layout layout{.host_rows = static_cast<size_t>(std::ranges::count(folded.rows, true, &FoldedCalls::Row::is_host)),
                  .rows = std::max<size_t>(folded.rows.size(), 1)};
    const size_t calls = std::max<size_t>(folded.calls.size(), 1);
    const float least_width = px(least_call_width) * desk_or_hall(1, 1.4F);
    const bool fits_across = (rect.width() - px(names_width)) / static_cast<float>(calls) >= least_width;
    layout.runs_down = !fits_across && layout.rows <= most_arrays_across &&
                       (rect.height() - px(names_height)) / static_cast<float>(calls) >= px(desk_or_hall(26, 20));
    rect.cut_left(px(layout.runs_down ? calls_width : names_width));
    rect.cut_top(px(layout.runs_down ? names_height : calls_height));
    layout.body = rect;
    const float extras = layout.offset_of(layout.rows - 1) + px(6);
    if (layout.runs_down) {
        layout.call_pitch = std::min(rect.height_of_each(calls), px(most_call_height));
        layout.array_pitch = (rect.width() - extras) / static_cast<float>(layout.rows);
    } else {
        layout.call_pitch =
            std::clamp(rect.width_of_each(calls), least_width, std::max(least_width, px(most_call_width)));
        layout.array_pitch = std::clamp((rect.height() - extras) / static_cast<float>(layout.rows),
                                        px(least_array_height), px(most_array_height));
    }
    return layout;
}

class Painter {
public:
    Painter(const ProgramTrace& trace, const FoldedCalls& folded, const CallChart::Marks& marks, const Layout& layout,
            const Rect& rect)
        : trace_(trace), folded_(folded), marks_(marks), layout_(layout), rect_(rect) {}

    void draw_arrays() const {
        const Clip clip(layout_.runs_down ? rect_ : Rect{{rect_.min.x, layout_.body.min.y}, rect_.max});
        draw_group(0, layout_.host_rows, tr("Host memory"));
        draw_group(layout_.host_rows, folded_.rows.size(), tr("Device memory"));
        for (size_t row = 0; row < folded_.rows.size(); ++row) {
            if (!shows(0, row, false)) continue;
            const FoldedCalls::Row& array = folded_.rows[row];
            const std::string name = array.arrays > 1 ? fmt::format("{} ×{}", array.name, array.arrays) : array.name;
            const ImVec2 middle = layout_.cell(0, row).centre();
            if (layout_.runs_down) {
                fitted_text({middle.x, layout_.body.min.y - px(12)}, name, value_style(17), layout_.array_pitch,
                            Align::centre);
                line({middle.x, layout_.body.min.y + px(4)}, {middle.x, layout_.cell(folded_.calls.size(), row).min.y},
                     colour::line, 1);
            } else {
                fitted_text({rect_.min.x + px(12), middle.y}, abridged(name, 18), value_style(16),
                            px(names_width - 16));
                line({layout_.body.min.x, middle.y}, {rect_.max.x - px(8), middle.y}, colour::line, 1.5F);
            }
        }
    }

    /// Returns whether the pointer is on it.
    [[nodiscard]] bool draw_call(size_t call, size_t step) const {
        const Rect first = layout_.cell(call, 0);
        const Rect last = layout_.cell(call, layout_.rows - 1);
        const Rect lane = layout_.runs_down ? Rect{{rect_.min.x, first.min.y}, {rect_.max.x, first.max.y}}
                                            : Rect{{first.min.x, rect_.min.y},
                                                   {first.max.x, std::min(last.max.y + px(8), rect_.max.y)}};
        if (!shows(call, 0, true)) return false;
        draw_title(call, step, lane);
        const HostStep& shown = trace_.steps[step];
        if (shown.call.kind == HostCall::Kind::allocate || shown.call.kind == HostCall::Kind::release) {
            draw_lifetimes(call);
        } else {
            draw_uses(call, step);
        }
        if (marks_.chosen && folded_.call_of[*marks_.chosen] == call) outline(lane.inset(1), colour::text, 2, 8);
        transcript::add_control(fmt::format("call {}", call), lane);
        return lane.has_pointer();
    }

private:
    /// Whether all of a call, or of an array, is in view. Half a label would only mislead.
    [[nodiscard]] bool shows(size_t call, size_t row, bool is_call) const {
        const Rect cell = layout_.cell(call, row).inset(1);
        const Rect& body = layout_.body;
        return is_call != layout_.runs_down ? cell.min.x >= body.min.x && cell.max.x <= body.max.x
                                            : cell.min.y >= body.min.y && cell.max.y <= body.max.y;
    }

    void draw_group(size_t first, size_t end, const Message& title) const {
        if (first == end) return;
        const Rect top = layout_.cell(0, first);
        const Rect bottom = layout_.cell(0, end - 1);
        const Rect band = layout_.runs_down ? Rect{{top.min.x, rect_.min.y}, {bottom.max.x, rect_.max.y}}
                                            : Rect{{rect_.min.x, top.min.y - px(group_title_height)},
                                                   {rect_.max.x, bottom.max.y + px(4)}};
        fill(band, dimmed(colour::text, 0.045F), 6);
        if (layout_.runs_down) {
            fitted_text(band.top() + px(0, 16), title, heading, band.width(), Align::centre);
        } else if (band.min.y >= layout_.body.min.y - 1 && band.min.y + px(group_title_height) <= rect_.max.y) {
            text(band.min + px(12, 16), title, {14, colour::muted});
        }
    }

    void draw_title(size_t call, size_t step, const Rect& lane) const {
        const HostStep& shown = trace_.steps[step];
        const std::vector<size_t>& steps = folded_.calls[call].steps;
        const HostCall& first = trace_.steps[steps.front()].call;
        const bool is_blamed = (first.file == 0 && trace_.has_problem_on(shown.call.line)) || !shown.error.empty();
        const ImU32 ink = is_blamed ? colour::fault : colour::text;
        const std::string times = steps.size() > 1 ? " ×" + grouped(steps.size()) : "";
        if (layout_.runs_down) {
            fitted_text(lane.left() + px(10, 0), abridged(short_name(shown.call), 22) + times, mono(15, ink),
                        px(calls_width - 16));
            return;
        }
        const float room = lane.width() - px(8);
        const auto letters = static_cast<size_t>(std::max(room / text_size("m", mono(12)).x, 10.0F));
        fitted_text(lane.top() + px(0, 18), abridged(shown.call.function, std::min<size_t>(letters, 22)) + times,
                    mono(15, ink), room, Align::centre);
        const int last_line = folded_.calls[call].last_line;
        Message where = last_line > first.line ? tr("lines {}–{}", first.line, last_line) : tr("line {}", first.line);
        if (trace_.files.size() > 1 && first.line > 0)
            where = fmt::format("{}:{}", std::filesystem::path(trace_.files.at(first.file)).filename().string(),
                                first.line);
        if (shown.call.kind == HostCall::Kind::launch) where = launch_label(shown.call.launch);
        if (first.line > 0)
            fitted_text(lane.top() + px(0, 40), where, mono(desk_or_hall(13, 15), colour::muted), room, Align::centre);
    }

    static std::string launch_label(const LaunchConfig& launch) {
        const auto sides = [](Dim3 size) {
            std::string text = std::to_string(size.x);
            for (size_t axis = 1; axis < size.rank(); ++axis) text += fmt::format("×{}", size[axis]);
            return text;
        };
        return fmt::format("<<<{}, {}>>>", sides(launch.grid), sides(launch.block));
    }

    void draw_lifetimes(size_t call) const {
        constexpr size_t most_steps = 2000;
        std::map<u32, Use> rows;
        for (const size_t step : folded_.calls[call].steps | std::views::take(most_steps)) {
            if (step >= marks_.done) break;
            for (const ArrayUse& use : trace_.steps[step].uses) rows[folded_.row_of[use.array]] = use.kind;
        }
        for (const auto& [row, kind] : rows) {
            if (!shows(call, row, false)) continue;
            const Rect box = layout_.box(call, row);
            fill(box, kind == Use::release ? colour::panel : colour::empty, 4);
            if (kind == Use::release) dashed_outline(box.inset(1), colour::faint);
            fitted_text(box.centre(), kind == Use::release ? tr("freed") : "? ? ?", value_style(15, colour::muted),
                        box.width() - px(6), Align::centre);
        }
    }

    [[nodiscard]] Message label_of(const ArrayUse& use, const Rect& box) const {
        if (use.values.bytes == 0) return tr("reads {}", grouped(use.elements));
        const std::optional<Scalar> type = trace_.arrays[use.array].type;
        if (!type) return format_bytes(use.values.bytes);
        return format_sample(
            use.values, *type,
            static_cast<size_t>((box.width() - px(8)) / text_size("0", value_style(layout_.runs_down ? 17 : 14)).x));
    }

    void draw_uses(size_t call, size_t step) const {
        const HostStep& shown = trace_.steps[step];
        const ImU32 ink = colour_of(folded_.produced_by[step]);
        // Where an array is both read and written, the write is what shows.
        std::map<u32, const ArrayUse*> rows;
        for (const ArrayUse& use : shown.uses) {
            const ArrayUse*& known = rows[folded_.row_of[use.array]];
            if (known == nullptr || use.kind == Use::write) known = &use;
        }
        std::erase_if(rows, [&](const auto& entry) { return !shows(call, entry.first, false); });
        draw_arrows(call, rows, ink);
        for (const auto& [row, use] : rows) {
            const Rect box = layout_.box(call, row);
            const bool writes = use->kind == Use::write;
            fill(box, writes ? ink : dimmed(shown.call.computes() ? colour::accent : ink, 0.34F), 4);
            fitted_text(box.centre(), label_of(*use, box),
                        value_style(layout_.runs_down ? 17 : 14, writes ? colour::ink : colour::text),
                        box.width() - px(4), Align::centre);
            const ProgramFinding* finding = marks_.finding;
            if (finding != nullptr && finding->array && finding->step && folded_.row_of[*finding->array] == row &&
                folded_.call_of[*finding->step] == call) {
                outline(box.inset(-px(3)), colour::fault, 2.5F, 6);
                if (layout_.cell(call, row).height() >= px(most_array_height - 1))
                    fitted_text(box.bottom() + px(0, 14), title_of(finding->kind), {14, colour::fault},
                                layout_.cell(call, row).width(), Align::centre);
            }
        }
    }

    /// From each array that is read to its neighbour on the way to one that is written.
    void draw_arrows(size_t call, const std::map<u32, const ArrayUse*>& rows, ImU32 ink) const {
        const auto written =
            std::ranges::find_if(rows, [](const auto& entry) { return entry.second->kind == Use::write; });
        if (written == rows.end()) return;
        for (auto from = rows.begin(); from != rows.end(); ++from) {
            if (from->second->kind != Use::read) continue;
            const bool goes_on = from->first < written->first;
            const auto to = goes_on ? std::next(from) : std::prev(from);
            const Rect start = layout_.box(call, from->first).inset(-px(2));
            const Rect end = layout_.box(call, to->first).inset(-px(2));
            const ImVec2 tail =
                layout_.runs_down ? (goes_on ? start.right() : start.left()) : (goes_on ? start.bottom() : start.top());
            const ImVec2 head =
                layout_.runs_down ? (goes_on ? end.left() : end.right()) : (goes_on ? end.top() : end.bottom());
            if (to->second->kind == Use::write && std::abs(head.x - tail.x + head.y - tail.y) > px(8)) {
                arrow(tail, head, ink, 2);
            } else {
                line(tail, head, ink, 2);
            }
        }
    }

    const ProgramTrace& trace_;
    const FoldedCalls& folded_;
    const CallChart::Marks& marks_;
    const Layout& layout_;
    Rect rect_;
};

/// A thin bar along the body's edge, if there is more than fits.
void draw_scroll_marks(const Layout& layout, ImVec2 extent) {
    const Rect& body = layout.body;
    const ImVec2 start = body.min + layout.scrolled / extent * body.size();
    const ImVec2 length = body.size() / extent * body.size();
    if (extent.x > body.width() + 1) fill(Rect::at({start.x, body.max.y - px(4)}, {length.x, px(4)}), colour::faint, 2);
    if (extent.y > body.height() + 1)
        fill(Rect::at({body.max.x - px(4), start.y}, {px(4), length.y}), colour::faint, 2);
}

}  // namespace

float CallChart::height_for(const FoldedCalls& folded) {
    return px(calls_height + 2 * group_title_height + group_gap + 6 +
              (box_height + 12) * static_cast<float>(folded.rows.size()));
}

float CallChart::width_for(const FoldedCalls& folded) {
    return px(names_width + least_call_width * static_cast<float>(folded.calls.size()));
}

std::optional<size_t> CallChart::draw(const ProgramTrace& trace, const FoldedCalls& folded, const Marks& marks,
                                      const Rect& rect, ImVec2 drag) {
    Layout layout = lay_out(folded, rect);
    if (folded.calls.empty()) return std::nullopt;
    const Rect& body = layout.body;
    const ImVec2 extent = layout.cell(folded.calls.size() - 1, layout.rows - 1).max - body.min;
    if (std::exchange(opened_at_, marks.first) != marks.first)
        scrolled_.x = marks.first ? layout.cell(folded.call_of[*marks.first], 0).min.x - body.min.x : 0;
    if (std::exchange(followed_, marks.chosen) != marks.chosen && marks.chosen && !layout.runs_down) {
        const Rect chosen = layout.cell(folded.call_of[*marks.chosen], 0);
        scrolled_.x = std::min(std::max(scrolled_.x, chosen.max.x - body.max.x), chosen.min.x - body.min.x);
    }
    scrolled_ -= drag;
    scrolled_ = {std::clamp(scrolled_.x, 0.0F, std::max(0.0F, extent.x - body.width())),
                 std::clamp(scrolled_.y, 0.0F, std::max(0.0F, extent.y - body.height()))};
    layout.scrolled = scrolled_;

    const Painter painter(trace, folded, marks, layout, rect);
    painter.draw_arrays();
    std::optional<size_t> pointed;
    for (size_t call = 0; call < folded.calls.size(); ++call) {
        const std::optional<size_t> step = folded.step_of(call, marks.done);
        if (step && painter.draw_call(call, *step)) pointed = step;
    }
    pointed_row_.reset();
    for (u32 row = 0; row < folded.rows.size(); ++row) {
        const Rect cell = layout.cell(0, row);
        const Rect name = layout.runs_down ? Rect{{cell.min.x, rect.min.y}, {cell.max.x, body.min.y}}
                                           : Rect{{rect.min.x, cell.min.y}, {body.min.x, cell.max.y}};
        const auto is_here = [&](const ArrayUse& use) { return folded.row_of[use.array] == row; };
        const bool is_on_box = pointed && layout.box(folded.call_of[*pointed], row).has_pointer() &&
                               std::ranges::any_of(trace.steps[*pointed].uses, is_here);
        if (name.has_pointer() || is_on_box) pointed_row_ = row;
        transcript::add_control("array " + folded.rows[row].name, name);
    }
    draw_scroll_marks(layout, extent);
    return pointed;
}

}  // namespace warplens::ui
