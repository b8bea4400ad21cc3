// Takes the picture's place while a sweep is open.
#include "timing/explain.h"
#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

constexpr float close_width = 170;
constexpr float again_width = 130;

constexpr float details_height = 80;
constexpr float kinds_height = 42;
constexpr float conclusion_height = 48;

void draw_bar(Session& session, TimingPanelState& timing, Rect bar) {
    constexpr EnumNames<SweepKind, 4> titles{{{SweepKind::block, phrase("Block size")},
                                              {SweepKind::shape, phrase("Block shape")},
                                              {SweepKind::grid, phrase("Grid size")},
                                              {SweepKind::size, phrase("Problem size")}}};

    const Sweep* sweep = session.sweeps().sweep();
    if (bar_button("close sweeps", bar, tr("Back to the picture"), 4, close_width)) timing.wishes.sweeps = false;
    if (bar_button("pin sweep", bar, timing.pinned_sweep ? tr("Unpin") : tr("Pin"), 4))
        timing.pinned_sweep = timing.pinned_sweep || sweep == nullptr ? nullptr : std::make_shared<Sweep>(*sweep);
    hint(tr("Keeps this run in the chart, to compare it with the next"));
    for (const SweepKind kind : sweeps_for(session.shown()->document, session.shown()->resolved)) {
        if (tab(fmt::format("sweep:{}", name_in(sweep_names, kind)), bar, translated(name_in(titles, kind)),
                kind == timing.wishes.sweep_kind, 17))
            timing.wishes.sweep_kind = kind;
    }
}

void draw_details(const Sweep& sweep, const SweepPoint& point, Rect rect) {
    std::vector<std::string> facts{name_of(sweep, point)};
    if (point.counts()) {
        const std::optional<GpuTimes>& measured = point.timing.gpu;
        const Message arithmetic = arithmetic_reached(point.timing.estimate, point.seconds());
        facts.insert(facts.end(), {point.time().text() + (measured ? " " + spread_of(measured->kernel) : ""),
                                   arithmetic.empty() ? tr("{:.0f}% of copy speed",
                                                           100 * point.gigabytes_per_second() / point.copy_bandwidth())
                                                      : arithmetic,
                                   tr("{:.0f}% occupancy", 100 * point.occupancy().share())});
    }
    text_in(rect.cut_top(px(name_row)), joined(facts, " · "), {17, colour::text, Face::strong});
    paragraph(rect.min, rect.width(), explain(point), note);
}

}  // namespace

void sweep_panel(Session& session, Document& document, TimingPanelState& timing, bool has_controls, const Rect& rect) {
    Panel panel("sweep", rect, px(side_padding, 10));
    SweepSession& sweeps = session.sweeps();

    if (has_controls) draw_bar(session, timing, panel.row(kinds_height));
    const Sweep* sweep = sweeps.sweep();
    if (sweep == nullptr) {
        if (sweeps.error().empty()) return;
        panel.gap(16);
        panel.paragraph(capitalised(sweeps.error()) + ".", {19});

        return;
    }
    Rect headline = panel.row(conclusion_height);
    const std::string progress = tr("Timed {} of {} launches", sweep->done, sweep->points.size());
    if (sweeps.is_running() && has_controls) {
        if (progress_bar(headline, progress,
                         static_cast<double>(sweep->done) / static_cast<double>(sweep->points.size())))
            sweeps.cancel();
    } else if (sweep->done < sweep->points.size()) {
        if (has_controls &&
            button("sweep again", headline.cut_right(px(again_width)).inset(0, px(8)), tr("Start again"))) {
            sweeps.forget();
            return;
        }
        text(headline.left(), progress, {18, colour::muted});
    } else {
        sentence(headline, conclusion(*sweep), {21});
    }
    Rect about = panel.row(text_row);
    const bool is_measured = sweep->recorded_on.empty() && !sweep->is_estimated;
    const Message origin = sweep->device.empty() ? "" : capitalised(sweep->origin());
    take_right(about, origin, fitted({15, is_measured ? colour::good : colour::amber}, origin, about.width() * 0.6F),
               12);
    text_in(about, sweep->title + " · " + describe(sweep->request.cache), caption);

    Rect area = panel.rest();
    const Rect details = area.cut_bottom(px(details_height));
    const auto in_force =
        static_cast<size_t>(std::ranges::find(sweeps.documents(), document) - sweeps.documents().begin());
    const SweepPoint* marked = in_force < sweep->done ? &sweep->points[in_force] : nullptr;
    const bool comparable = timing.pinned_sweep && timing.pinned_sweep->kind == sweep->kind;
    const ChartContact contact =
        sweep_chart(*sweep, comparable ? timing.pinned_sweep.get() : nullptr, marked, area.inset(0, px(4)));
    if (contact.clicked) document = sweeps.documents().at(contact.hovered - sweep->points.data());
    if (const SweepPoint* point = contact.hovered != nullptr ? contact.hovered : marked) {
        draw_details(*sweep, *point, details);
    } else if (has_controls) {
        text(details.left() - px(0, 24),
             tr("Point at a launch to see why it takes that long. Click it to set the sliders."), note);
    }
}

}  // namespace warplens::ui
