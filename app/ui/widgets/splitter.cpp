#include "ui/widgets/splitter.h"

#include <cmath>

namespace warplens::ui {
namespace {

constexpr float open_gap = 12;
constexpr float folded_gap = 22;
constexpr float button_length = 56;

Rect cut(Rect& area, Side side, float length) {
    if (side == Side::bottom) return area.cut_bottom(length);
    return side == Side::left ? area.cut_left(length) : area.cut_right(length);
}

/// One step from the gap into the panel.
ImVec2 toward(Side side) {
    return side == Side::bottom ? ImVec2(0, 1) : ImVec2(side == Side::left ? -1 : 1, 0);
}

bool fold_button(const std::string& id, const Rect& gap, Side side, bool is_folded) {
    const ImVec2 size =
        side == Side::bottom ? ImVec2(px(button_length), gap.height()) : ImVec2(gap.width(), px(button_length));
    const Rect rect = Rect::at(gap.centre() - size / 2, size);
    const Contact contact = touch("fold:" + id, rect);
    hint(is_folded ? tr("Show this panel again") : tr("Fold this panel away. Drag the gap to resize it"));
    if (contact.hovered || is_folded) fill(rect.inset(is_folded ? px(3) : 0), colour::empty, 5);

    const ImVec2 way = toward(side) * px(is_folded ? -2 : 2);
    const ImVec2 across(way.y * 2.5F, way.x * 2.5F);
    const ImU32 ink = contact.hovered || is_folded ? colour::text : colour::faint;
    for (const ImVec2 wing : {across, -across}) line(rect.centre() + way, rect.centre() - way + wing, ink);
    return contact.clicked;
}

}  // namespace

std::optional<Rect> split_off(const std::string& id, Rect& area, Side side, PanelSize& size,
                              const PanelLimits& limits) {
    const auto allowed = [&](float length) {
        return std::round(std::max(std::min(length, limits.most), limits.least));
    };
    if (size.is_folded) {
        size.is_folded = !fold_button(id, cut(area, side, px(folded_gap)), side, true);
        return std::nullopt;
    }
    const Rect panel = cut(area, side, allowed(size.length > 0 ? px(static_cast<float>(size.length)) : limits.usual));
    const Rect gap = cut(area, side, px(open_gap));

    ImGui::SetNextItemAllowOverlap();
    const Contact contact = touch("resize:" + id, gap);
    if (contact.hovered || contact.held) {
        ImGui::SetMouseCursor(side == Side::bottom ? ImGuiMouseCursor_ResizeNS : ImGuiMouseCursor_ResizeEW);
        fill(side == Side::bottom ? gap.inset(0, px(4.5F)) : gap.inset(px(4.5F), 0), colour::accent, 2);
    }
    if (contact.held && has_dragged(2)) {
        const ImVec2 inward = (ImGui::GetMousePos() - gap.centre()) * toward(side);
        const float length = side == Side::bottom ? panel.height() : panel.width();
        size.length = static_cast<int>(allowed(length - inward.x - inward.y) / px(1));
    }
    if (contact.hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) size.length = 0;
    size.is_folded = fold_button(id, gap, side, false);
    return panel;
}

}  // namespace warplens::ui
