// What the levels' rows have in common.
#include "ui/views/levels/levels.h"

namespace warplens::ui {

void name_level(const Rect& row, const Message& name, const Message& count, ImU32 ink) {
    const float room = px(level_names_width - 10);
    const ImVec2 left = row.left() - px(level_names_width, 0);
    fitted_text(left - px(0, 9), name, {17, ink, Face::strong}, room);
    fitted_text(left + px(0, 11), count, {14, colour::muted}, room);
}

std::vector<Rect> place_stretches(const std::vector<Stretch>& stretches, Rect row, float box_width) {
    const auto folds = static_cast<float>(std::ranges::count_if(stretches, &Stretch::is_fold));
    const float boxes = static_cast<float>(stretches.size()) - folds;
    const float unit = row.width() / (boxes + folds * fold_size);
    const float box = folds > 0 ? std::min(unit, box_width) : unit;
    const float fold = (row.width() - boxes * box) / std::max(folds, 1.0F);

    std::vector<Rect> places;
    places.reserve(stretches.size());
    for (const Stretch& stretch : stretches)
        places.push_back(row.cut_left(stretch.is_fold() ? fold : box).inset(px(stretch.is_fold() ? 5 : 1.5F), 0));
    return places;
}

void draw_fold(const Rect& box, const std::vector<Message>& labels, ImU32 ink, bool is_lit) {
    if (is_lit) fill(box, colour::empty, 4);
    dashed_outline(box, ink);
    const Style style{desk_or_hall(15, 17), ink == colour::faint ? colour::muted : ink};
    const auto fits = [&](const Message& label) { return text_size(label, style).x + px(8) <= box.width(); };
    const auto label = std::ranges::find_if(labels, fits);
    text(box.centre(), label == labels.end() ? "…" : *label, style, Align::centre);
}

}  // namespace warplens::ui
