#include "timing/explain.h"
#include "ui/panels/speed/speed.h"

namespace warplens::ui {

void neighbour_bars(const SweepSession& neighbours, const model::Estimate& estimate, Document& document, Rect rect) {
    const Sweep* sweep = neighbours.sweep();
    if (sweep == nullptr) return;
    part_title(rect, sweep->kind == SweepKind::grid ? tr("Blocks") : tr("Threads per block"),
               tr("click one to set the slider"));
    double longest = 0;
    for (const SweepPoint& point : sweep->points) longest = std::max(longest, point.counts() ? point.seconds() : 0);

    const float pitch = rect.width_of_each(sweep->points.size());
    for (size_t index = 0; index < sweep->points.size(); ++index) {
        const SweepPoint& point = sweep->points[index];
        const bool is_open = point.spec.launch == estimate.launch;
        Rect column = rect.cut_left(pitch).inset(std::max(pitch * 0.14F, (pitch - px(110)) / 2), 0);
        const std::string name =
            sweep->kind == SweepKind::shape ? fmt::format("{}×{}", point.x, point.y) : grouped(point.x);
        const Contact contact = touch("neighbour " + name, column);
        const Style style{15, is_open ? colour::text : colour::muted};
        fitted_text(column.cut_bottom(px(text_row)).centre(), name, style, pitch - px(4), Align::centre);
        if (index >= sweep->done) continue;
        hint(explain(point));
        if (contact.clicked) document = neighbours.documents().at(index);
        if (!point.counts()) {
            text(column.bottom() - px(0, 12), "×", {20, colour::fault}, Align::centre);
            continue;
        }
        const float height =
            std::max(px(4), (column.height() - px(text_row)) * static_cast<float>(point.seconds() / longest));
        const Rect bar = column.cut_bottom(height);
        time_bar(bar, is_open || contact.hovered ? colour::accent : dimmed(colour::accent, 0.6F), true);
        if (is_open) outline(bar, colour::text, 2);
        fitted_text(bar.top() - px(0, 13), model::rough_seconds(point.seconds()), style, pitch - px(4), Align::centre);
    }
}

}  // namespace warplens::ui
