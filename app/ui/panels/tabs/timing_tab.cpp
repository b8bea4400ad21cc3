#include <cmath>

#include "model/wording.h"
#include "timing/explain.h"
#include "ui/panels/panels.h"
#include "ui/widgets/plot.h"

namespace warplens::ui {
namespace {

constexpr float labels_width = 104;
constexpr float time_width = 80;
constexpr float aside_width = 58;
constexpr float rate_width = 100;

struct Bar {
    std::string label;
    Measurement time;
    ImU32 colour = 0;
    bool is_estimate = false;
};

std::vector<Bar> bars_of(const TimedLaunch& timed, bool has_details) {
    std::vector<Bar> bars;
    if (const std::optional<GpuTimes>& gpu = timed.gpu()) {
        bars = {{tr("Copy in"), gpu->copy_in, colour::muted},
                {tr("Kernel"), gpu->kernel, gpu->result == ResultCheck::wrong ? colour::fault : colour::accent},
                {tr("Copy out"), gpu->copy_out, colour::muted}};
    } else if (const model::EstimatePtr& estimate = timed.timing.estimate) {
        const auto add = [&](const Message& label, double seconds, ImU32 ink) {
            if (seconds > 0) bars.push_back({label, {.median = seconds}, ink, true});
        };
        add(tr("Copy in"), estimate->copy_in.seconds, colour::muted);
        add(tr("Kernel"), estimate->seconds, colour::accent);
        add(tr("Copy out"), estimate->copy_out.seconds, colour::muted);
    }
    const Timing& timing = timed.timing;
    if (timing.cpu) bars.push_back({tr("CPU loop"), *timing.cpu, colour::amber});
    if (has_details && timing.cpu_all_cores && timing.cores > 1)
        bars.push_back({tr("On {}", counted(timing.cores, "core")), *timing.cpu_all_cores, colour::good});
    return bars;
}

void draw_bars(Panel& panel, const TimedLaunch& timed, const TimedLaunch* pinned, bool stale, bool has_details) {
    const std::vector<Bar> bars = bars_of(timed, has_details);
    const std::vector<Bar> earlier = pinned != nullptr ? bars_of(*pinned, has_details) : std::vector<Bar>{};
    double longest = 1e-12;
    for (const auto* group : {&bars, &earlier}) {
        for (const Bar& bar : *group) longest = std::max(longest, bar.time.is_steady() ? bar.time.median : 0);
    }
    const float height = std::min(36.0F, (panel.rest().height() - px(2)) / px(5));
    for (const Bar& bar : bars) {
        Rect row = panel.row(height);
        if (!bar.time.is_steady()) {
            fitted_text(row.cut_left(px(labels_width)).left(), bar.label, body, px(labels_width - 6));
            text_in(row, tr("The machine was too busy for a steady time"), {15, colour::faint});
            continue;
        }
        touch(bar.label, row);
        hint(bar.is_estimate
                 ? capitalised(model::origin_of(*timed.timing.estimate->gpu))
                 : tr("The median of {} after a warm-up. The middle half lay between {} and {}. Each moves {}.",
                      counted(bar.time.runs, "run"), format_seconds(bar.time.low), format_seconds(bar.time.high),
                      format_bytes(bar.time.bytes)));
        fitted_text(row.cut_left(px(labels_width)).left(), bar.label, body, px(labels_width - 6));
        const auto before =
            std::ranges::find_if(earlier, [&](const Bar& it) { return it.label == bar.label && it.time.is_steady(); });
        const double rate = bar.time.gigabytes_per_second();
        const bool has_room = has_details && row.width() > px(rate_width + aside_width + 2 * time_width);
        const Rect rate_place = row.cut_right(has_room ? px(rate_width) : 0);
        // Below 1 GB/s a time is all overhead, and its rate says nothing.
        if (rate >= 1 && has_room)
            text(rate_place.right(), fmt::format("{:.{}f} GB/s", rate, rate < 100 ? 1 : 0), caption, Align::right);
        std::string aside = bar.is_estimate || !has_details ? "" : spread_of(bar.time);
        if (before != earlier.end())
            aside = fmt::format("{:.{}f}×", bar.time.median / before->time.median,
                                bar.is_estimate || before->is_estimate ? 1 : 2);
        const bool is_stale = stale && !bar.is_estimate;
        fitted_text(row.cut_right(px(aside_width)).right(), aside,
                    before != earlier.end() ? Style{15, colour::pink} : caption, px(aside_width - 4), Align::right);
        text(row.cut_right(px(time_width)).right(), model::time_text(bar.time.median, bar.is_estimate),
             {16, is_stale ? colour::faint : colour::text, Face::strong}, Align::right);
        const auto length = [&](const Bar& it) {
            return Rect(row).cut_left(std::max(px(3), row.width() * static_cast<float>(it.time.median / longest)));
        };
        time_bar(length(bar).inset(0, row.height() * 0.19F), is_stale ? dimmed(bar.colour, 0.4F) : bar.colour,
                 bar.is_estimate);
        if (before != earlier.end()) outline(length(*before).inset(0, row.height() * 0.1F), colour::pink, 1.5F);
    }
}

void draw_history(const std::vector<TimedLaunch>& history, const Rect& rect) {
    std::vector<double> order;
    std::vector<double> kernel;
    std::vector<double> cpu;
    double low = HUGE_VAL;
    double high = 0;
    bool has_estimates = false;
    for (const TimedLaunch& timed : history) {
        const Timing& timing = timed.timing;
        const Seconds time = timed.kernel_time().value_or(Seconds{NAN});
        has_estimates |= time.is_estimate;
        order.push_back(static_cast<double>(order.size()));
        kernel.push_back(time.value);
        cpu.push_back(timing.cpu && timing.cpu->is_steady() ? timing.cpu->median : NAN);
        low = std::fmin(low, std::fmin(kernel.back(), cpu.back()));
        high = std::fmax(high, std::fmax(kernel.back(), cpu.back()));
    }
    if (high <= 0) return;
    const Plot plot("##history", rect.inset(px(12), px(10)), {-0.5, std::max(9.5, order.back() + 0.5)},
                    time_axis(low, high));
    plot.curve(order, kernel, colour::accent, 3, has_estimates);
    plot.curve(order, cpu, colour::amber, 3);
}

void draw_facts(const Session& session, const TimedLaunch& timed, bool has_details, const Rect& rect) {
    Panel panel("facts", rect, px(16, 2));
    const Message plain = has_details || !timed.compared.empty() ? "" : plain_comparison(timed);
    if (!plain.empty()) panel.paragraph(plain, {17});
    const Style small{14, colour::muted};
    const model::EstimatePtr& estimate = timed.timing.estimate;
    const Message cpu = timed.timing.cpu && timed.compared.empty() ? " " + tr("The CPU's are this machine's.") : "";
    if (timed.recorded || (estimate && !timed.gpu()))
        panel.paragraph(
            tr("The GPU's times were {}.", timed.recorded ? timed.origin : model::origin_of(*estimate->gpu)) + cpu,
            {14, colour::amber});
    if (!timed.gpu() && (session.launcher().has_gpu() || !estimate) && !timed.timing.no_gpu_time.empty())
        panel.paragraph(tr("No GPU timed it: {}.", timed.timing.no_gpu_time), small);
    if (!plain.empty()) return;
    panel.paragraph(estimate ? model::explain(*estimate) : tr("There is no estimate: {}.", timed.timing.no_estimate),
                    {15});
    if (!has_details || (!timed.gpu() && !estimate)) return;
    for (const std::string& fact : timed.gpu() ? facts_of(*timed.gpu(), timed.timing) : facts_of(estimate->occupancy))
        panel.paragraph(fact, small);
}

void draw_commands(const Session& session, TimingPanelState& timing, Rect& bar) {
    const auto toggle = [&](const char* id, const Message& label, bool on, const Message& tip) {
        const bool clicked = checkbox(id, bar.cut_right(text_size(label, body).x + px(42)), label, on);
        hint(tip);
        return clicked;
    };
    if (toggle("details", tr("Details"), timing.shows_details, tr("Why it takes that long, and more ways to time it")))
        timing.shows_details = !timing.shows_details;
    if (!timing.shows_details) return;
    if (toggle("history", tr("History"), timing.shows_history,
               tr("The kernel's and the CPU loop's times, as the sliders move")))
        timing.shows_history = !timing.shows_history;
    if (toggle("pin", tr("Pin"), timing.pinned.has_value(),
               tr("Keeps this run in the chart, to compare it with the next")))
        timing.pinned = timing.pinned ? std::nullopt : session.timed();
    const bool cold = timing.wishes.launch.cache == CacheState::cold;
    if (session.launcher().has_gpu() &&
        toggle("cold", tr("Cold L2"), cold, tr("Fills the L2 cache with other data before each run")))
        timing.wishes.launch.cache = cold ? CacheState::warm : CacheState::cold;
}

}  // namespace

void timing_tab(const Session& session, TimingPanelState& timing, Rect rect) {
    Rect title = rect.cut_top(px(button_height)).inset(px(side_padding), px(2));
    draw_commands(session, timing, title);
    const std::optional<TimedLaunch>& timed = session.timed();
    const Message what =
        timed && (session.is_timed() || !session.launcher().has_gpu()) ? Message(timed->line) : tr("Measuring…");
    fitted_text(title.left(), what, mono(14, colour::muted), title.width() - px(12));
    if (!timed) return;
    const Rect side = rect.cut_right(rect.width() * 0.43F);
    if (timing.shows_details && timing.shows_history) {
        draw_history(session.history(), side);
    } else {
        draw_facts(session, *timed, timing.shows_details, side);
    }
    Panel panel("timing", {rect.min + px(20, 0), rect.max}, px(4, 2));
    if (!timed->compared.empty()) {
        compared_times(timed->compared, panel.row(compared_times_height(timed->compared) / px(1)));
    } else {
        draw_bars(panel, *timed, timing.pinned ? &*timing.pinned : nullptr, !session.is_timed(), timing.shows_details);
    }
}

}  // namespace warplens::ui
