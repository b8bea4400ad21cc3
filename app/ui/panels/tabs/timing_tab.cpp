#include <cmath>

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
};

std::vector<Bar> bars_of(const TimedLaunch& timed) {
    std::vector<Bar> bars;
    if (const std::optional<GpuTimes>& gpu = timed.gpu()) {
        bars = {{tr("Copy in"), gpu->copy_in, colour::muted},
                {tr("Kernel"), gpu->kernel, gpu->result == ResultCheck::wrong ? colour::fault : colour::accent},
                {tr("Copy out"), gpu->copy_out, colour::muted}};
    }
    const Timing& timing = timed.timing;
    if (timing.cpu) bars.push_back({tr("CPU loop"), *timing.cpu, colour::amber});
    if (timing.cpu_all_cores && timing.cores > 1)
        bars.push_back({tr("On {}", counted(timing.cores, "core")), *timing.cpu_all_cores, colour::good});
    return bars;
}

void draw_bars(Panel& panel, const TimedLaunch& timed, const TimedLaunch* pinned, bool stale) {
    const std::vector<Bar> bars = bars_of(timed);
    const std::vector<Bar> earlier = pinned != nullptr ? bars_of(*pinned) : std::vector<Bar>{};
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
        hint(tr("The median of {} after a warm-up. The middle half lay between {} and {}. Each moves {}.",
                counted(bar.time.runs, "run"), format_seconds(bar.time.low), format_seconds(bar.time.high),
                format_bytes(bar.time.bytes)));
        fitted_text(row.cut_left(px(labels_width)).left(), bar.label, body, px(labels_width - 6));
        const auto before =
            std::ranges::find_if(earlier, [&](const Bar& it) { return it.label == bar.label && it.time.is_steady(); });
        const double rate = bar.time.gigabytes_per_second();
        const bool has_room = row.width() > px(rate_width + aside_width + 2 * time_width);
        const Rect rate_place = row.cut_right(has_room ? px(rate_width) : 0);
        // Below 1 GB/s a time is all overhead, and its rate says nothing.
        if (rate >= 1 && has_room)
            text(rate_place.right(), fmt::format("{:.{}f} GB/s", rate, rate < 100 ? 1 : 0), caption, Align::right);
        const std::string aside = before != earlier.end()
                                      ? fmt::format("{:.2f}×", bar.time.median / before->time.median)
                                      : spread_of(bar.time);
        fitted_text(row.cut_right(px(aside_width)).right(), aside,
                    before != earlier.end() ? Style{15, colour::pink} : caption, px(aside_width - 4), Align::right);
        text(row.cut_right(px(time_width)).right(), format_seconds(bar.time.median),
             {16, stale ? colour::faint : colour::text, Face::strong}, Align::right);
        const auto length = [&](const Bar& it) {
            return Rect(row).cut_left(std::max(px(3), row.width() * static_cast<float>(it.time.median / longest)));
        };
        fill(length(bar).inset(0, row.height() * 0.19F), stale ? dimmed(bar.colour, 0.4F) : bar.colour, 4);
        if (before != earlier.end()) outline(length(*before).inset(0, row.height() * 0.1F), colour::pink, 1.5F);
    }
}

void draw_history(const std::vector<Timing>& history, const Rect& rect) {
    std::vector<double> order;
    std::vector<double> kernel;
    std::vector<double> cpu;
    double low = HUGE_VAL;
    double high = 0;
    for (const Timing& timing : history) {
        order.push_back(static_cast<double>(order.size()));
        kernel.push_back(timing.gpu && timing.gpu->kernel.is_steady() ? timing.gpu->kernel.median : NAN);
        cpu.push_back(timing.cpu && timing.cpu->is_steady() ? timing.cpu->median : NAN);
        low = std::fmin(low, std::fmin(kernel.back(), cpu.back()));
        high = std::fmax(high, std::fmax(kernel.back(), cpu.back()));
    }
    if (high <= 0) return;
    const Plot plot("##history", rect.inset(px(12), px(10)), {-0.5, std::max(9.5, order.back() + 0.5)},
                    time_axis(low, high));
    plot.curve(order, kernel, colour::accent, 3);
    plot.curve(order, cpu, colour::amber, 3);
}

void draw_facts(const Session& session, const TimedLaunch& timed, const Rect& rect) {
    Panel panel("facts", rect, px(16, 2));
    if (timed.recorded) {
        const Message cpu = timed.timing.cpu && timed.compared.empty() ? " " + tr("The CPU's are this machine's.") : "";
        panel.paragraph(tr("The GPU's times were {}.", timed.origin) + cpu, {14, colour::amber});
    }
    if (const std::optional<GpuTimes>& gpu = timed.gpu()) {
        for (const std::string& fact : facts_of(*gpu, timed.timing.cache)) panel.paragraph(fact, {14, colour::muted});
        return;
    }
    panel.paragraph(tr("There is no GPU time: {}.", timed.timing.no_gpu_time), caption);
    if (!session.launcher().has_gpu())
        panel.paragraph(tr("How long the emulator takes says nothing about a GPU, so that is not shown."), caption);
}

/// What the run counted, for a launch that has no times.
void draw_counts(Panel& panel, const RunResult& result) {
    std::map<Traffic, TrafficCount> traffic;
    for (const auto& [key, count] : result.report.traffic) traffic[key.second] += count;
    const LaunchConfig& launch = result.bound().launch();
    const auto row = [&](const Message& label, const Message& count) {
        Rect line = panel.row(label_row);
        text_in(line.cut_left(px(labels_width + 20), px(6)), label, note);
        text_in(line, count, body);
    };
    if (result.bound().refusal) return;
    row(tr("Launch"),
        tr("{} in {}, {} idle", counted(launch.threads(), "thread"),
           counted(launch.grid.count() * launch.block_warps(), "warp"), grouped(result.maps.threads_idle)));
    for (const auto& [kind, count] : traffic) {
        const Message cost =
            is_global(kind) ? tr("{}, {:.0f}% used", counted(count.transactions, "sector"), 100 * count.share_used())
                            : counted(count.transactions, "wavefront");
        row(capitalised(name_of(kind)), counted(count.requests, "request") + ", " + cost);
    }
    if (const auto& sample = result.report.sample)
        panel.paragraph(tr("Counted in the {} that were checked.", counted(sample->size(), "block")), caption);
}

void draw_commands(const Session& session, TimingPanelState& timing, Rect& bar) {
    const auto toggle = [&](const char* id, const Message& label, bool on, const Message& tip) {
        const bool clicked = checkbox(id, bar.cut_right(text_size(label, body).x + px(42)), label, on);
        hint(tip);
        return clicked;
    };
    if (toggle("history", tr("History"), timing.shows_history,
               tr("The kernel's and the CPU loop's times, as the sliders move")))
        timing.shows_history = !timing.shows_history;
    if (toggle("pin", tr("Pin"), timing.pinned.has_value(),
               tr("Keeps this run in the chart, to compare it with the next")))
        timing.pinned = timing.pinned ? std::nullopt : session.timed();
    const bool cold = timing.wishes.launch.cache == CacheState::cold;
    if (toggle("cold", tr("Cold L2"), cold, tr("Fills the L2 cache with other data before each run")))
        timing.wishes.launch.cache = cold ? CacheState::warm : CacheState::cold;
}

}  // namespace

void compared_times(Panel& panel, const std::vector<ComparedTime>& times) {
    if (times.empty()) return;
    double longest = 1e-12;
    for (const ComparedTime& time : times) longest = std::max(longest, time.seconds.value_or(0));
    for (const ComparedTime& time : times) {
        Rect row = panel.row(heading_row);
        text_in(row.cut_left(row.width() * 0.42F, px(8)), time.label, {17});
        if (!time.seconds) {
            text_in(row, time.origin, caption);
            continue;
        }
        text(row.cut_right(px(time_width + 12)).right(), format_seconds(*time.seconds),
             {presented_size, colour::text, Face::strong}, Align::right);
        const float length = std::max(px(3), row.width() * static_cast<float>(*time.seconds / longest));
        fill(row.cut_left(length).inset(0, px(6)), &time == &times.back() ? colour::accent : colour::muted, 4);
    }
    text_in(panel.row(text_row), times.back().seconds ? capitalised(times.back().origin) : "", {15, colour::amber});
}

void timing_tab(const Session& session, const Frame& frame, TimingPanelState& timing, Rect rect) {
    Rect title = rect.cut_top(px(button_height)).inset(px(side_padding), px(2));
    draw_commands(session, timing, title);
    const std::optional<TimedLaunch>& timed = session.timed();
    const Message what = session.is_timed() && timed ? Message(timed->line) : tr("Measuring…");
    fitted_text(title.left(), what, mono(14, colour::muted), title.width() - px(12));
    if (!timed) return;
    const Rect side = rect.cut_right(rect.width() * 0.43F);
    if (timing.shows_history) {
        draw_history(session.history(), side);
    } else {
        draw_facts(session, *timed, side);
    }
    Panel panel("timing", {rect.min + px(20, 0), rect.max}, px(4, 2));
    if (!timed->compared.empty()) {
        compared_times(panel, timed->compared);
    } else if (bars_of(*timed).empty()) {
        draw_counts(panel, frame.result);
    } else {
        draw_bars(panel, *timed, timing.pinned ? &*timing.pinned : nullptr, !session.is_timed());
    }
}

}  // namespace warplens::ui
