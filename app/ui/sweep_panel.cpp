// Takes the picture's place while a sweep is open.
#include "lab/explain.h"
#include "ui/panels.h"
#include "ui/sweep_charts.h"

namespace warplens::ui {
namespace {

void draw_bar(Frame& frame, Rect bar) {
    constexpr std::array names{phrase("Block size"), phrase("Block shape"), phrase("Grid size"),
                               phrase("Problem size")};
    Laboratory& lab = frame.state.lab;
    const Sweep* sweep = frame.session.sweeps().sweep();
    if (button("close sweeps", bar.cut_right(px(170)).inset(0, px(4)), tr("Back to the picture")))
        lab.shows_sweep = false;
    bar.cut_right(px(8));
    if (button("pin sweep", bar.cut_right(px(100)).inset(0, px(4)), lab.pinned_sweep ? tr("Unpin") : tr("Pin")))
        lab.pinned_sweep = lab.pinned_sweep || sweep == nullptr ? nullptr : std::make_shared<Sweep>(*sweep);
    hint(tr("Keeps this run in the chart, to compare it with the next"));
    for (const SweepKind kind : sweeps_for(frame.shown.setup, frame.shown.plan)) {
        const auto index = static_cast<size_t>(kind);
        if (tab(fmt::format("sweep:{}", sweep_names.at(index)), bar, translated(names.at(index)), kind == lab.kind, 17))
            lab.kind = kind;
    }
}

void draw_refusal(Frame& frame, Panel& panel) {
    panel.gap(16);
    panel.paragraph(capitalised(frame.session.sweeps().error()) + ".", {19});
    Setup& setup = frame.state.setup;
    if (frame.session.engine().has_gpu() || !filling_the_gpu(setup) || !setup.code().is_recorded ||
        !setup.code().settings.expects.empty())
        return;
    panel.gap(8);
    panel.paragraph(tr("The lessons' sound kernels were recorded with a warm L2 and their opening numbers."), note);
    panel.gap(12);
    if (!button("use recorded", panel.row(36).cut_left(px(300)), tr("Use a recorded launch"))) return;
    setup = open_variant(setup.lesson, setup.variant, setup.hardware);
    set_block(setup, recorded_blocks(setup).front());
    frame.state.lab.choice.cache = CacheState::warm;
}

void draw_details(const Sweep& sweep, const SweepPoint& point, Rect rect) {
    std::vector<std::string> facts{name_of(sweep, point)};
    if (point.counts()) {
        const GpuTimes& times = *point.timing.gpu;
        facts.insert(facts.end(), {format_seconds(point.seconds()) + " " + spread_of(times.kernel),
                                   tr("{:.0f}% of copy speed", 100 * times.share_of_copy()),
                                   tr("{:.0f}% occupancy", 100 * times.occupancy.share())});
    }
    const std::string line = joined(facts, " · ");
    text(rect.cut_top(px(28)).left(), line, fitted({17, colour::text, Face::strong}, line, rect.width()));
    paragraph(rect.min, rect.width(), explain(sweep, point), note);
}

}  // namespace

void sweep_panel(Frame& frame, const Rect& rect) {
    Panel panel("sweep", rect, px(24, 10));
    SweepSession& sweeps = frame.session.sweeps();
    Laboratory& lab = frame.state.lab;
    draw_bar(frame, panel.row(42));
    const Sweep* sweep = sweeps.sweep();
    if (sweep == nullptr) {
        if (!sweeps.error().empty()) draw_refusal(frame, panel);
        return;
    }
    Rect headline = panel.row(48);
    const std::string progress = tr("Timed {} of {} launches", sweep->done, sweep->points.size());
    if (sweeps.is_running()) {
        if (progress_bar(headline, progress,
                         static_cast<double>(sweep->done) / static_cast<double>(sweep->points.size())))
            sweeps.cancel();
    } else if (sweep->done < sweep->points.size()) {
        if (button("sweep again", headline.cut_right(px(130)).inset(0, px(8)), tr("Start again"))) {
            sweeps.forget();
            return;
        }
        text(headline.left(), progress, {18, colour::muted});
    } else {
        sentence(headline, conclusion(*sweep), {21});
    }
    Rect about = panel.row(24);
    const bool recorded = !sweep->recorded_on.empty();
    about.cut_right(text(about.right(), recorded ? capitalised(sweep->recorded_on) : sweep->device,
                         {15, recorded ? colour::amber : colour::good}, Align::right)
                        .width() +
                    px(12));
    const std::string title = sweep->title + " · " + describe(sweep->request.cache);
    text(about.left(), title, fitted(caption, title, about.width()));

    Rect area = panel.rest();
    const Rect details = area.cut_bottom(px(80));
    const auto in_force = std::ranges::find(sweep->points, frame.state.setup, &SweepPoint::chosen);
    const SweepPoint* marked = in_force < sweep->points.begin() + static_cast<i64>(sweep->done) ? &*in_force : nullptr;
    const bool comparable = lab.pinned_sweep && lab.pinned_sweep->kind == sweep->kind;
    const ChartContact contact =
        sweep_chart(*sweep, comparable ? lab.pinned_sweep.get() : nullptr, marked, area.inset(0, px(4)));
    if (contact.clicked) frame.state.setup = contact.hovered->chosen;
    if (const SweepPoint* point = contact.hovered != nullptr ? contact.hovered : marked) {
        draw_details(*sweep, *point, details);
    } else {
        text(details.left() - px(0, 24),
             tr("Point at a launch to see why it takes that long. Click it to set the sliders."), note);
    }
}

}  // namespace warplens::ui
