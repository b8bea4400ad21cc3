#include <cmath>
#include <ranges>

#include "timing/explain.h"
#include "ui/panels/speed/speed.h"

namespace warplens::ui {
namespace {

using model::Activity;
using model::Timeline;

constexpr float warp_names_width = 74;
constexpr float tallest_warp_row = 64;
constexpr float named_rows_above = 15;

ImU32 colour_of(Activity activity) {
    if (activity == Activity::computes) return colour::accent;
    if (activity == Activity::waits_at_barrier) return dimmed(colour::pink, 0.55F);
    return activity == Activity::waits_for_unit ? dimmed(colour::amber, 0.45F) : dimmed(colour::accent, 0.2F);
}

Message words_for(const model::Span& span, const model::Estimate& estimate) {
    const Message cycles = counted(static_cast<u64>(model::two_digits(std::ceil(span.end - span.start))), "cycle");
    switch (span.activity) {
    case Activity::waits_for_memory:
        return tr("line {} waits for {}: {}", span.line, estimate.region_names.at(span.region) + "[]", cycles);
    case Activity::waits_at_barrier: return tr("line {} waits at a barrier: {}", span.line, cycles);
    case Activity::waits_for_unit: return tr("line {} waits its turn: {}", span.line, cycles);
    case Activity::computes: break;
    }
    return tr("line {} computes: {}", span.line, cycles);
}

/// Long enough for a few of the first warp's longest waits, and short enough to tell its spans apart.
double usual_cycles(const Timeline& timeline) {
    constexpr size_t spans_shown = 60;
    constexpr double waits_shown = 4.5;
    const std::vector<model::Span>& spans = timeline.warps.front();
    double longest = 0;
    for (const model::Span& span : spans) longest = std::max(longest, span.end - span.start);
    const double all = timeline.end - timeline.start;
    const double crowded = spans.size() > spans_shown ? spans[spans_shown].start - timeline.start : all;
    return std::min({all, std::max(crowded, 2.5 * longest), std::max(waits_shown * longest, 1000.0)});
}

/// An SM's warp slots as small squares, lit where the launch uses them.
void draw_slots(const model::Estimate& estimate, Rect& row) {
    constexpr float pitch = 10;
    const u32 columns = estimate.occupancy.most_warps / 2;
    const Rect place = row.cut_right(px(pitch) * static_cast<float>(std::min(columns, warp_size)), px(pitch));
    for (u32 slot = 0; slot < 2 * std::min(columns, warp_size); ++slot) {
        const ImVec2 corner =
            place.left() + to_vec(slot % columns, slot / columns) * px(pitch, pitch + 2) - px(0, pitch + 1);
        fill(Rect::at(corner, px(pitch - 2, pitch)), slot < estimate.resident_warps ? colour::accent : colour::empty,
             2);
    }
    touch("warp slots", place);
    hint(capitalised(describe(estimate.occupancy)) + ". " + facts_of(estimate.occupancy).front());
}

class TimelinePainter {
public:
    TimelinePainter(const model::Estimate& estimate, double cycles, const Rect& rect)
        : estimate_(estimate),
          start_(estimate.timeline.start),
          cycles_(cycles),
          rect_(rect),
          is_busy_(static_cast<size_t>(std::max(rect.width(), 0.0F)) + 1) {}

    /// Waits go under the work, which is drawn wide enough to see.
    void draw_warp(const std::vector<model::Span>& spans, const Rect& row) {
        const float rounding = row.height() > px(named_rows_above) ? 3 : 0;
        const float least_work_width = rounding > 0 ? std::round(px(3)) : 1;
        for (const bool computing : {false, true}) {
            for (const model::Span& span : spans) {
                if (span.start >= start_ + cycles_ || (span.activity == Activity::computes) != computing) continue;
                Rect bar = bar_of(span, row);
                if (computing) bar.max.x = std::min(std::max(bar.max.x, bar.min.x + least_work_width), rect_.max.x);
                fill(bar, colour_of(span.activity), computing ? 0 : rounding);
                if (computing)
                    std::fill(is_busy_.begin() + column_of(bar.min.x), is_busy_.begin() + column_of(bar.max.x), true);
                consider(span, bar);
            }
        }
    }

    void draw_sm(const Rect& row) const {
        fill(row, colour::empty, 3);
        for (auto start = std::ranges::find(is_busy_, true); start != is_busy_.end();) {
            const auto end = std::find(start, is_busy_.end(), false);
            const auto x_at = [&](auto place) { return rect_.min.x + static_cast<float>(place - is_busy_.begin()); };
            fill({{x_at(start), row.min.y}, {x_at(end), row.max.y}}, colour::good);
            start = std::find(end, is_busy_.end(), true);
        }
    }

    void draw_axis(const Rect& row) const {
        // Marks stand 1, 2 or 5 times a power of ten apart, with at most six of them.
        const double all = cycles_ / estimate_.gpu->clock_hz;
        const double power = std::pow(10.0, std::floor(std::log10(all / 5)));
        const double step = power * (all <= 10 * power ? 2 : (all <= 25 * power ? 5 : 10));
        for (int mark = 0; mark * step <= all; ++mark) {
            const float x = x_of(mark * step * estimate_.gpu->clock_hz);
            const Align align = mark == 0 ? Align::left : (x > rect_.max.x - px(30) ? Align::right : Align::centre);
            text({x, row.centre().y}, mark == 0 ? "0" : model::rough_seconds(mark * step), {14, colour::muted}, align);
        }
    }

    /// Names the span under the pointer, or else the longest wait.
    void draw_label() const {
        if (labelled_ == nullptr) return;
        const Message words = words_for(*labelled_, estimate_);
        const Style style{desk_or_hall(15, 16)};
        const ImVec2 size(text_size(words, style).x + px(16), px(text_row));
        outline(label_bar_, colour::text, 1.5F, 3);
        ImVec2 corner = label_bar_.centre() - size / 2;
        if (size.x > label_bar_.width() || size.y > label_bar_.height() + px(4)) {
            if (label_bar_.height() < 1.5F * size.y) corner.y = label_bar_.max.y + px(2);
            corner.x = std::max(rect_.min.x, std::min(corner.x, rect_.max.x - size.x));
            fill(Rect::at(corner, size), colour::well, 4);
            outline(Rect::at(corner, size), colour::muted);
        }
        text(corner + size / 2, words, style, Align::centre);
    }

private:
    [[nodiscard]] float x_of(double cycle) const {
        return rect_.min.x + rect_.width() * static_cast<float>(std::clamp(cycle / cycles_, 0.0, 1.0));
    }
    [[nodiscard]] i64 column_of(float x) const {
        return std::clamp<i64>(std::lround(x - rect_.min.x), 0, std::ssize(is_busy_) - 1);
    }

    [[nodiscard]] Rect bar_of(const model::Span& span, const Rect& row) const {
        const float left = std::floor(x_of(span.start - start_));
        return {{left, row.min.y}, {std::max(std::floor(x_of(span.end - start_)), left + 1), row.max.y}};
    }

    void consider(const model::Span& span, const Rect& bar) {
        if (is_pointed_at_) return;
        is_pointed_at_ = bar.has_pointer() && ImGui::IsWindowHovered();
        const bool is_longer = span.activity != Activity::computes && span.start >= start_ &&
                               span.end <= start_ + cycles_ && bar.min.y < rect_.centre().y &&
                               bar.width() > 1.3F * label_bar_.width();
        if (!is_pointed_at_ && !is_longer) return;
        labelled_ = &span;
        label_bar_ = bar;
    }

    const model::Estimate& estimate_;
    double start_;
    double cycles_;
    Rect rect_;
    std::vector<bool> is_busy_;  ///< By column of pixels.
    const model::Span* labelled_ = nullptr;
    Rect label_bar_;
    bool is_pointed_at_ = false;
};

/// Of what the warps really do.
Footer timeline_legend(const Timeline& timeline) {
    Footer footer;
    for (const auto& [activity, words] : {std::pair{Activity::computes, phrase("computes")},
                                          {Activity::waits_for_memory, phrase("waits for memory")},
                                          {Activity::waits_for_unit, phrase("waits its turn")},
                                          {Activity::waits_at_barrier, phrase("at a barrier")}}) {
        if (std::ranges::count(timeline.warps | std::views::join, activity, &model::Span::activity) > 0)
            footer.legend.push_back({Look::solid, translated(words), colour_of(activity)});
    }
    footer.legend.push_back({Look::solid, tr("some warp computes"), colour::good});
    return footer;
}

}  // namespace

void sm_timeline(const model::Estimate& estimate, double& zoom, Rect rect) {
    const Timeline& timeline = estimate.timeline;
    Rect title = rect.cut_top(px(heading_row), px(4));
    if (!is_presenting()) draw_slots(estimate, title);
    const u32 blocks = estimate.resident_warps / estimate.launch.block_warps();
    part_title(title, tr("One SM"),
               tr("holds {}: {} of its {} warp slots", counted(blocks, "block"), estimate.resident_warps,
                  estimate.occupancy.most_warps));
    touch("one sm", {{rect.min.x, rect.min.y - px(heading_row + 4)}, {rect.min.x + px(warp_names_width), rect.min.y}});
    hint(tr(
        "An SM is one of the GPU's {} processors. It takes turns among its warps, of 32 threads each. The wheel zooms.",
        estimate.occupancy.multiprocessors));

    draw_legend(timeline_legend(timeline), rect.cut_bottom(px(name_row)));
    const Rect names = rect.cut_left(px(warp_names_width));
    const Rect axis = rect.cut_bottom(px(text_row));
    const double usual = usual_cycles(timeline);
    if (usual <= 0 || rect.height() < px(text_row)) return;
    constexpr double notch = 1.3;
    constexpr double closest = 32;
    if (rect.has_pointer() && ImGui::IsWindowHovered()) zoom *= std::pow(notch, ImGui::GetIO().MouseWheel);
    zoom = std::clamp(zoom, usual / (timeline.end - timeline.start), closest);

    TimelinePainter painter(estimate, usual / zoom, rect);
    const float sm_height = px(small_row);
    const float pitch =
        std::min(px(tallest_warp_row), (rect.height() - sm_height - px(6)) / static_cast<float>(timeline.warps.size()));
    const auto named_every =
        static_cast<size_t>(std::bit_ceil(static_cast<u32>(std::ceil(px(named_rows_above + 2) / pitch))));
    for (size_t warp = 0; warp < timeline.warps.size(); ++warp) {
        const Rect row = rect.cut_top(pitch).inset(0, pitch > 4 ? pitch * 0.12F : 0);
        painter.draw_warp(timeline.warps[warp], row);
        if (warp % named_every == 0)
            fitted_text({names.max.x - px(8), row.centre().y}, tr("warp {}", warp),
                        mono(desk_or_hall(13, 15), colour::muted), names.width() - px(8), Align::right);
    }
    rect.cut_top(px(6));
    const Rect sm = rect.cut_top(sm_height);
    text({names.max.x - px(8), sm.centre().y}, "SM", mono(14), Align::right);
    painter.draw_sm(sm);
    painter.draw_axis(Rect::at({sm.min.x, sm.max.y}, axis.size()));
    rect.cut_top(axis.height());
    if (rect.height() > px(tallest_warp_row) && estimate.resident_warps < estimate.occupancy.most_warps) {
        dashed_outline(rect.inset(0, px(6)), colour::faint);
        text(rect.centre(), tr("Empty warp slots: {}", estimate.occupancy.most_warps - estimate.resident_warps), note,
             Align::centre);
    }
    painter.draw_label();
}

}  // namespace warplens::ui
