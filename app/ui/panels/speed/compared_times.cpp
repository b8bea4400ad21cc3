// A step's launch and its rivals, as bars.
#include "timing/explain.h"
#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

constexpr float compared_time_width = 96;

Message arithmetic_of(const ComparedTime& time) {
    return time.seconds ? arithmetic_reached(time.estimate, time.seconds->value) : "";
}

Message origin_of(const std::vector<ComparedTime>& times) {
    const auto is_estimate = [](const ComparedTime& time) { return time.seconds && time.seconds->is_estimate; };
    const auto measured =
        std::ranges::find_if(times, [&](const ComparedTime& time) { return time.seconds && !is_estimate(time); });
    if (measured == times.end()) return times.back().seconds ? capitalised(times.back().origin) : "";
    return capitalised(measured->origin) +
           (std::ranges::any_of(times, is_estimate) ? ". " + tr("≈ marks an estimate.") : "");
}

}  // namespace

std::vector<ComparedTime> times_compared(const Session& session) {
    return session.is_timed() && session.timed() ? session.timed()->compared : std::vector<ComparedTime>{};
}

float compared_times_height(const std::vector<ComparedTime>& times) {
    if (times.empty()) return 0;
    return px(name_row * static_cast<float>(times.size()) + text_row * (arithmetic_of(times.back()).empty() ? 1 : 2));
}

void compared_times(const std::vector<ComparedTime>& times, Rect rect) {
    if (times.empty()) return;
    double longest = 1e-12;
    float labels_width = 0;
    for (const ComparedTime& time : times) {
        longest = std::max(longest, time.seconds.value_or(Seconds{}).value);
        labels_width = std::max(labels_width, text_size(time.label, {17}).x);
    }
    for (const ComparedTime& time : times) {
        Rect row = rect.cut_top(px(name_row));
        text_in(row.cut_left(std::min(labels_width + 1, row.width() * 0.55F), px(12)), time.label, {17});
        if (!time.seconds) {
            text_in(row, time.origin, caption);
            continue;
        }
        text(row.cut_right(px(compared_time_width)).right(), time.seconds->text(),
             {presented_size, colour::text, Face::strong}, Align::right);
        const float length = std::max(px(3), row.width() * static_cast<float>(time.seconds->value / longest));
        time_bar(row.cut_left(length).inset(0, px(5)), &time == &times.back() ? colour::accent : colour::muted,
                 time.seconds->is_estimate);
    }
    if (const Message arithmetic = arithmetic_of(times.back()); !arithmetic.empty())
        text_in(rect.cut_top(px(text_row)), times.back().label + ": " + arithmetic, {17});
    text_in(rect.cut_top(px(text_row)), origin_of(times), {15, colour::amber});
}

}  // namespace warplens::ui
