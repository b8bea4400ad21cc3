#include "ui/panels/speed/speed.h"

namespace warplens::ui {

void limit_bars(const model::Estimate& estimate, Rect rect) {
    constexpr float limit_names_width = 170;
    constexpr float limit_time_width = 76;
    part_title(rect, tr("What limits it"), tr("the time that each would take alone"));
    std::vector<model::Limit> limits;
    for (const auto& [limit, id] : model::limit_ids) {
        if (estimate.seconds_of(limit) > 0) limits.push_back(limit);
    }
    std::ranges::stable_sort(limits, std::greater(), [&](model::Limit limit) { return estimate.seconds_of(limit); });
    limits.resize(
        std::clamp<size_t>(static_cast<size_t>(std::max(rect.height(), 0.0F) / px(label_row)), 1, limits.size()));

    const float pitch = std::min(px(bar_row), rect.height_of_each(limits.size()));
    for (const model::Limit limit : limits) {
        const bool is_main = limit == estimate.limit;
        Rect row = rect.cut_top(pitch);
        touch(fmt::format("limit:{}", name_in(model::limit_ids, limit)), row);
        hint(model::meaning_of(limit));
        text_in(row.cut_left(std::min(px(limit_names_width), row.width() * 0.45F), px(6)), model::title_of(limit),
                is_main ? body : note);
        const auto share = static_cast<float>(estimate.seconds_of(limit) / estimate.seconds_of(estimate.limit));
        const Rect bar = row.cut_left(std::max(px(3), (row.width() - px(limit_time_width)) * share), px(8));
        time_bar(bar.inset(0, pitch * 0.16F), is_main ? colour::amber : colour::muted, true);
        text(row.left(), model::rough_seconds(estimate.seconds_of(limit)),
             {16, is_main ? colour::text : colour::muted});
    }
}

}  // namespace warplens::ui
