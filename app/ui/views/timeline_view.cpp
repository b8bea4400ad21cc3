// A host program over time: when the host is busy, and when the device.
#include <cmath>

#include "ui/views/parts/host_steps.h"

namespace warplens::ui {
namespace {

constexpr float lane_names_width = 84;
constexpr float axis_height = 34;
constexpr float tallest_bar = 72;
constexpr float output_height = 48;
constexpr float tall_console_height = 118;
constexpr float axis_margin = 26;

using Kind = HostCall::Kind;

ImU32 colour_of(const HostCall& call) {
    if (call.kind == Kind::copy) return call.to_device ? colour::accent : colour::pink;
    if (call.computes()) return colour::amber;
    return call.kind == Kind::work ? colour::good : rgb(palette::owners[6]);
}

/// Inside the bar if it fits, and otherwise above it unless another label is there.
void label_bar(const Rect& bar, const std::string& label, const Rect& bounds, std::array<float, 2>& free_from) {
    const float width = text_size(label, mono(14)).x;
    if (width + px(8) <= bar.width()) {
        text(bar.centre(), label, mono(std::min(17.0F, 14 * (bar.width() - px(8)) / width), colour::ink),
             Align::centre);
        return;
    }
    const float left = std::max(bounds.min.x, std::min(bar.centre().x - width / 2, bounds.max.x - width));
    for (size_t level = 0; level < free_from.size(); ++level) {
        if (left < free_from.at(level)) continue;
        const Rect placed = text({left, bar.min.y - px(16 + 21 * static_cast<float>(level))}, label, mono(14));
        line(bar.top() - px(0, 2), {bar.centre().x, placed.max.y}, colour::faint, 1);
        for (size_t lower = 0; lower <= level; ++lower)
            free_from.at(lower) = std::max(free_from.at(lower), lower == level ? placed.max.x + px(8) : bar.max.x);
        return;
    }
}

/// Managed pages on their way, in the colour of a copy.
void draw_paging(const Rect& bar, bool to_device) {
    const ImU32 ink = to_device ? colour::accent : colour::pink;
    draw_cell(bar, Look::solid, ink);
    const Message words = to_device ? tr("pages move in") : tr("pages move out");
    if (text_size(words, body).x < bar.width()) text(bar.centre(), words, {16, colour::ink}, Align::centre);
}

/// 1, 2 or 5 times a power of ten, so that the axis gets a few ticks.
double tick_for(double end) {
    const double unit = std::pow(10.0, std::floor(std::log10(end / 2)));
    if (end / unit > 12) return unit * 5;
    return end / unit > 5 ? unit * 2 : unit;
}

}  // namespace

std::optional<size_t> draw_time_chart(const ProgramTrace& run, size_t done, Rect rect) {
    const double end = std::max(1e-6, run.seconds());
    const Rect names = rect.cut_left(px(lane_names_width));
    rect.cut_right(px(axis_margin));
    const Rect axis = rect.cut_bottom(px(axis_height));
    const auto x_of = [&](double seconds) { return rect.min.x + rect.width() * static_cast<float>(seconds / end); };
    for (int tick = 0; tick * tick_for(end) <= end; ++tick) {
        const float x = x_of(tick * tick_for(end));
        line({x, rect.min.y + px(10)}, {x, rect.max.y}, colour::empty, 1);
        text({x, axis.centre().y - px(3)}, tick == 0 ? "0" : format_seconds(tick * tick_for(end) * 1.0001), caption,
             Align::centre);
    }
    const float height = std::min(px(tallest_bar), rect.height() * 0.22F);
    const std::array<float, 2> middles{rect.min.y + rect.height() * 0.32F, rect.min.y + rect.height() * 0.82F};
    fitted_text({names.min.x, middles[0]}, tr("Host"), heading, px(lane_names_width - 6));
    fitted_text({names.min.x, middles[1]}, tr("Device"), heading, px(lane_names_width - 6));
    const auto bar_of = [&](TimeSpan stretch, size_t lane) {
        return Rect{{x_of(stretch.start), middles.at(lane) - height / 2},
                    {std::max(x_of(stretch.end) - 1, x_of(stretch.start) + px(3)), middles.at(lane) + height / 2}};
    };
    std::optional<size_t> pointed_step;
    std::array<float, 2> free_from{};
    for (size_t index = 0; index < done; ++index) {
        const HostStep& step = run.steps[index];
        if (!step.on_host) continue;
        const Rect bar = bar_of(*step.on_host, 0);
        const bool is_fault = !step.error.empty() || (step.call.file == 0 && run.has_problem_on(step.call.line));
        draw_cell(bar, is_fault ? Look::stray : Look::solid, colour_of(step.call));
        label_bar(bar, short_name(step.call), rect.inset(-px(24), 0), free_from);
        bool pointed = bar.inset(-px(3), 0).has_pointer();
        if (!step.on_device && step.paging_share > 0 && !is_fault) draw_paging(bar_of(*step.on_host, 1), false);
        if (step.on_device) {
            Rect queued = bar_of(*step.on_device, 1);
            pointed |= queued.inset(-px(3), 0).has_pointer();
            arrow({bar.min.x + 1, bar.max.y + px(2)}, {queued.min.x + 1, queued.min.y - px(3)},
                  dimmed(colour_of(step.call), 0.8F), 1.5F);
            if (step.paging_share > 0)
                draw_paging(queued.cut_left(std::min(queued.width() * static_cast<float>(step.paging_share),
                                                     queued.width() - px(3))),
                            true);
            time_bar(queued, colour_of(step.call), !run.is_measured());
            const std::string length = run.time_text(step.on_device->end - step.on_device->start);
            if (const ImVec2 size = text_size(length, body) + px(6, 0);
                size.x < queued.width() && step.paging_share == 0) {
                fill(Rect::at(queued.centre() - size / 2, size), colour_of(step.call), 3);
                text(queued.centre(), length, {16, colour::ink}, Align::centre);
            }
        }
        if (pointed) pointed_step = index;
    }
    return pointed_step;
}

namespace {

Footer draw_timeline(const Frame& frame, Rect rect, const Gesture& /*gesture*/) {
    const ProgramTrace& run = frame.result.program.value();
    const size_t done = host_steps_done(frame);
    const bool prints_much =
        std::ranges::any_of(run.steps, [](const HostStep& step) { return std::ranges::count(step.output, '\n') > 1; });
    draw_cause(frame, rect);
    draw_console(run, done, rect.cut_bottom(px(prints_much ? tall_console_height : output_height)).inset(0, px(4)));
    Footer footer{.legend = {{Look::solid, tr("copy in")},
                             {Look::solid, tr("kernel"), colour::amber},
                             {Look::solid, tr("copy out"), colour::pink},
                             {Look::solid, tr("host work"), colour::good}},
                  .caption = run.origin + "."};
    const std::optional<size_t> explained = explained_step(frame, draw_time_chart(run, done, rect));
    if (const HostStep* step = explained ? &run.steps[*explained] : nullptr; step != nullptr && step->on_host)
        footer.caption = tr("Line {}, {} on the host. {}", step->call.line,
                            run.time_text(step->on_host->end - step->on_host->start), step->note);
    return footer;
}

Message timeline_sentence(const DocumentResult& result) {
    return summarise_times(result.program.value());
}

}  // namespace

extern const ViewType timeline_view{.id = "timeline",
                                    .sentence = timeline_sentence,
                                    .create = make_view<StatelessView<draw_timeline>>,
                                    .colouring = Colouring::none,
                                    .shows_program = true};

}  // namespace warplens::ui
