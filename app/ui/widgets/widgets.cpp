#include "ui/widgets/widgets.h"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

constexpr float hint_width = 420;
constexpr float scrollbar_room = 14;
constexpr float segment_gap = 4;

std::string part_id(std::string_view id, std::string_view label) {
    return std::string(id) + ":" + std::string(label);
}

/// ImGui gives other meanings to a size of 0 or less.
ImVec2 size_for_imgui(const Rect& rect) {
    return {std::max(rect.width(), 1.0F), std::max(rect.height(), 1.0F)};
}

/// A field of one line, in which the text stands `margin` from the left.
void input_field(std::string_view id, const Rect& rect, std::string& value, float text_height, float margin) {
    ImGui::SetCursorScreenPos(rect.min);
    ImGui::SetNextItemWidth(rect.width());
    ImGui::PushFont(font_of(Face::mono), text_height);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {margin, (rect.height() - text_height) / 2});
    ImGui::InputText(("##" + std::string(id)).c_str(), &value, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopStyleVar();
    ImGui::PopFont();
    transcript::add_control(id, rect);
}

/// Whether keys are for a text box, a dialog or a shortcut.
bool keys_are_taken() {
    return ImGui::GetIO().WantTextInput || ImGui::GetIO().KeyCtrl || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

void label_beside_mark(Rect rect, const Message& label, bool lit) {
    rect.cut_left(px(mark_width));
    text_in(rect, label, {16, lit ? colour::text : colour::muted});
}

}  // namespace

Panel::Panel(const char* name, const Rect& rect, ImVec2 padding, ImU32 ground) : padding_(padding) {
    fill(rect, ground, panel_rounding);
    ImGui::SetCursorScreenPos(rect.min);
    ImGui::BeginChild(name, size_for_imgui(rect));
    transcript::enter_panel(name);
    free_ = rect.inset(padding.x, padding.y);
    free_.min.y -= ImGui::GetScrollY();
    if (ImGui::GetScrollMaxY() > 0) free_.max.x = std::min(free_.max.x, rect.max.x - px(scrollbar_room));
}

Panel::~Panel() {
    ImGui::SetCursorScreenPos(free_.min);
    ImGui::Dummy({1, padding_.y});
    ImGui::EndChild();
}

Rect Panel::row(float height) {
    return free_.cut_top(px(height));
}

Rect Panel::paragraph(const Message& text, const Style& style, float indent) {
    return free_.cut_top(ui::paragraph(free_.min + px(indent, 0), free_.width() - px(indent), text, style));
}

void Panel::follow(int item, const Rect& rect) {
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID last_item = ImGui::GetID("followed line");
    const ImGuiID last_height = ImGui::GetID("followed at height");
    if (storage.GetInt(last_item) == item && storage.GetFloat(last_height) == ImGui::GetWindowHeight()) return;
    storage.SetInt(last_item, item);
    storage.SetFloat(last_height, ImGui::GetWindowHeight());
    const float top = ImGui::GetWindowPos().y;
    const float bottom = top + ImGui::GetWindowHeight();
    if (rect.min.y < top || rect.max.y > bottom) ImGui::SetScrollFromPosY(rect.centre().y - top);
}

Sheet::Sheet(const char* name, const Rect& rect, bool& is_open) : rect_(rect), wanted_(is_open) {
    // ImGui closes a popup by itself on a click elsewhere, so it is opened only when `is_open` turns true.
    bool& was_open = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID((std::string(name) + " is open").c_str()));
    if (is_open && !was_open) ImGui::OpenPopup(name);
    ImGui::SetNextWindowPos(rect.min);
    ImGui::SetNextWindowSize(rect.size());
    begun_ = ImGui::BeginPopup(
        name, ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    was_open = begun_;
    if (!begun_) {
        is_open = false;
        return;
    }
    ImGui::PushClipRect({0, 0}, ImGui::GetIO().DisplaySize, false);
    fill({{0, 0}, ImGui::GetIO().DisplaySize}, IM_COL32(8, 9, 12, 120));
    fill(rect, colour::panel, 6);
    outline(rect, colour::line, 1, 6);
    ImGui::PopClipRect();
}

Sheet::~Sheet() {
    if (!begun_) return;
    if (!wanted_) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

Contact touch(std::string_view id, const Rect& rect) {
    ImGui::SetCursorScreenPos(rect.min);
    const bool clicked = ImGui::InvisibleButton(std::string(id).c_str(), size_for_imgui(rect));
    transcript::add_control(id, rect);
    const bool is_let_go = ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left);
    return {ImGui::IsItemHovered(), ImGui::IsItemActive() || is_let_go, clicked};
}

bool has_dragged(float least) {
    // ImGui's record of the furthest point leaves out the frame in which the button is let go.
    const ImGuiIO& io = ImGui::GetIO();
    const ImVec2 moved = io.MousePos - io.MouseClickedPos[0];
    return std::max(std::sqrt(io.MouseDragMaxDistanceSqr[0]), std::hypot(moved.x, moved.y)) >= px(least);
}

void hint(const Message& words) {
    // A tip goes once its control has been used, so that it does not cover what the click brought up.
    const ImGuiIO& io = ImGui::GetIO();
    const bool used =
        ImGui::IsItemActive() || Rect{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}.contains(io.MouseClickedPos[0]);
    if (!words.empty() && ImGui::IsItemHovered() && !used) tooltip(words);
}

void tooltip(const Message& words) {
    if (!ImGui::BeginTooltip()) return;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const Style style{15, colour::text};
    ImGui::Dummy(text_size(words, style, px(hint_width)) + px(22, 14));
    paragraph(corner + px(11, 7), px(hint_width), words, style);
    ImGui::EndTooltip();
}

bool button(std::string_view id, const Rect& rect, const Message& label, float size) {
    const Contact contact = touch(id, rect);
    fill(rect, contact.hovered ? dimmed(colour::accent, 0.2F) : colour::well, 6);
    const ImU32 ink = ImGui::GetStyle().Alpha < 1 ? colour::faint : colour::accent;  // `Disabled` lowers it.
    outline(rect, ink, 1, 6);
    fitted_text(rect.centre(), label, {size, ink}, rect.width() - px(12), Align::centre);
    return contact.clicked;
}

bool main_button(std::string_view id, const Rect& rect, const Message& label) {
    const Contact contact = touch(id, rect);
    fill(rect, contact.hovered ? dimmed(colour::accent, 0.85F) : colour::accent, 6);
    fitted_text(rect.centre(), label, {16, colour::ink, Face::strong}, rect.width() - px(12), Align::centre);
    return contact.clicked;
}

bool bar_button(std::string_view id, Rect& bar, const Message& label, float margin, float width) {
    return button(id, bar.cut_right(px(width), px(button_gap)).inset(0, px(margin)), label);
}

bool radio(std::string_view id, const Rect& rect, const Message& label, bool chosen) {
    const Contact contact = touch(id, rect);
    const ImVec2 centre = rect.left() + px(8, 0);
    draw_list().AddCircle(centre, px(7.5F), chosen ? colour::accent : colour::faint, 0, px(1.5F));
    if (chosen) draw_list().AddCircleFilled(centre, px(4), colour::accent);
    label_beside_mark(rect, label, chosen || contact.hovered);
    return contact.clicked;
}

bool checkbox(std::string_view id, const Rect& rect, const Message& label, bool checked) {
    const Contact contact = touch(id, rect);
    const Rect box = Rect::at(rect.left() - px(0, 8), px(16, 16));
    if (checked) {
        fill(box, colour::accent, 3);
        line(box.min + px(3, 8), box.min + px(6.5F, 11.5F), colour::ink, 2);
        line(box.min + px(6, 11.5F), box.min + px(12.5F, 4), colour::ink, 2);
    } else {
        outline(box, colour::faint, 1.5F, 3);
    }
    label_beside_mark(rect, label, checked || contact.hovered);
    return contact.clicked;
}

bool tab(std::string_view id, Rect& bar, const Message& label, bool chosen, float size, ImU32 ink) {
    const Rect rect = bar.cut_left(text_size(label, {size}).x, px(size * (size < 17 ? 1.2F : 1.9F)));
    const Contact contact = touch(id, rect.inset(-px(10), 0));
    const ImU32 plain = chosen || contact.hovered ? colour::text : colour::muted;
    text(rect.centre(), label, {size, ink != 0 ? ink : plain}, Align::centre);
    if (chosen) fill({{rect.min.x - px(3), rect.max.y - px(4)}, rect.max + px(3, -1)}, colour::accent, 2);
    return contact.clicked;
}

std::optional<size_t> segmented(std::string_view id, const Rect& rect, const Labels& labels, size_t chosen) {
    float words = 0;
    for (const std::string& label : labels) words += text_size(translated(label), {15}).x;
    const auto count = static_cast<float>(labels.size());
    // The type shrinks until the labels fit, and what is left is shared out between them.
    const float shrink = std::clamp((rect.width() - px(12) * count) / words, 0.5F, 1.0F);
    const float padding = (rect.width() - words * shrink - px(segment_gap) * (count - 1)) / count;
    std::optional<size_t> clicked;
    Rect rest = rect;
    for (size_t index = 0; index < labels.size(); ++index) {
        const Message label = translated(labels[index]);
        const Rect part = rest.cut_left(text_size(label, {15}).x * shrink + padding, px(segment_gap));
        const Contact contact = touch(part_id(id, labels[index]), part);
        const ImU32 ground = contact.hovered ? colour::empty : colour::well;
        fill(part, index == chosen ? colour::accent : ground, 6);
        text(part.centre(), label, {15 * shrink, index == chosen ? colour::ink : colour::muted}, Align::centre);
        if (contact.clicked) clicked = index;
    }
    return clicked;
}

std::optional<size_t> dropdown(std::string_view id, const Rect& rect, const Labels& labels, size_t chosen) {
    const std::string popup = part_id(id, "list");
    const Contact contact = touch(id, rect);
    if (contact.clicked) ImGui::OpenPopup(popup.c_str());
    fill(rect, contact.hovered ? colour::empty : colour::well, 6);
    fitted_text(rect.left() + px(10, 0), translated(labels.at(chosen)), {15}, rect.width() - px(36));
    const ImVec2 arrow = rect.right() - px(15, -3);
    for (const float side : {-5.0F, 5.0F}) line(arrow, arrow + px(side, -5), colour::muted);

    std::optional<size_t> clicked;
    const ImVec2 size(rect.width(), px(control_height) * static_cast<float>(labels.size()) + px(8));
    const bool below = rect.max.y + size.y < ImGui::GetIO().DisplaySize.y;
    ImGui::SetNextWindowPos({rect.min.x, below ? rect.max.y + 2 : rect.min.y - size.y - 2});
    ImGui::SetNextWindowSize(size);
    if (!ImGui::BeginPopup(popup.c_str())) return clicked;
    Rect rest = Rect::at(ImGui::GetWindowPos(), size).inset(px(4));
    for (size_t index = 0; index < labels.size(); ++index) {
        const Rect item = rest.cut_top(px(control_height));
        const Contact on_item = touch(part_id(id, labels[index]), item);
        if (on_item.hovered) fill(item, colour::empty, 4);
        fitted_text(item.left() + px(6, 0), translated(labels[index]),
                    {15, index == chosen ? colour::accent : colour::text}, item.width() - px(12));
        if (on_item.clicked) clicked = index;
    }
    if (clicked) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return clicked;
}

void draw_icon(ImVec2 centre, Icon icon, ImU32 ink) {
    const auto arrow = [&](float x, float way, float size) {
        const ImVec2 at = centre + px(x, 0);
        draw_list().AddTriangleFilled(at + px(way * size, 0), at + px(-way * size, way * size * 1.15F),
                                      at + px(-way * size, -way * size * 1.15F), ink);
    };
    const auto bar = [&](float x, float width, float height) {
        fill({centre + px(x - width / 2, -height / 2), centre + px(x + width / 2, height / 2)}, ink);
    };
    const float way = icon == Icon::first || icon == Icon::back ? -1 : 1;
    if (icon == Icon::play) {
        arrow(1, 1, 7.5F);
    } else if (icon == Icon::pause) {
        for (const float x : {-4.0F, 4.0F}) bar(x, 4, 15);
    } else if (icon == Icon::first || icon == Icon::last) {
        arrow(-way, way, 5);
        bar(6 * way, 2, 12);
    } else if (icon == Icon::back || icon == Icon::forward) {
        for (const float y : {-6.0F, 6.0F}) line(centre + px(3 * way, 0), centre + px(-3 * way, y), ink, 2);
    } else if (icon == Icon::close) {
        for (const float y : {-5.0F, 5.0F}) line(centre - px(5, y), centre + px(5, y), ink, 2);
    } else if (icon == Icon::fit) {
        outline({centre - px(7, 6), centre + px(7, 6)}, ink, 1.5F, 2);
    } else {
        bar(0, 13, 2);
        if (icon == Icon::plus) bar(0, 2, 13);
    }
}

bool icon_button(std::string_view id, const Rect& rect, Icon icon, const Message& tip) {
    const Contact contact = touch(id, rect);
    hint(tip);
    if (contact.hovered) fill(rect, colour::empty, 6);
    draw_icon(rect.centre(), icon, icon == Icon::play || icon == Icon::pause ? colour::accent : colour::text);
    return contact.clicked;
}

std::optional<float> track(std::string_view id, const Rect& rect, float share) {
    const Contact contact = touch(id, rect);
    const Rect rail = rect.inset(px(9), rect.height() / 2 - px(3));
    const ImVec2 knob(rail.min.x + rail.width() * std::clamp(share, 0.0F, 1.0F), rail.centre().y);
    fill(rail.inset(-px(7), 0), colour::empty, 3);
    fill({rail.min - px(7, 0), {knob.x, rail.max.y}}, colour::accent, 3);
    draw_list().AddCircleFilled(knob, px(contact.hovered || contact.held ? 10 : 9), colour::text);
    if (!contact.held) return std::nullopt;
    return std::clamp((ImGui::GetMousePos().x - rail.min.x) / std::max(rail.width(), 1.0F), 0.0F, 1.0F);
}

bool progress_bar(Rect rect, const Message& doing, double share) {
    rect = rect.inset(0, (rect.height() - px(control_height)) / 2);
    const bool cancelled = button("cancel run", rect.cut_right(px(button_width)), tr("Cancel"));
    rect.cut_left(text(rect.left(), doing + "…", {18, colour::muted}).width());
    const Rect rail = rect.inset(px(16), px(12));
    fill(rail, colour::empty, 4);
    fill(Rect(rail).cut_left(rail.width() * static_cast<float>(share)), colour::accent, 4);
    return cancelled;
}

std::optional<std::string> text_box(std::string_view id, const Rect& rect, const std::string& value) {
    // A long text scrolls in its box, and does not shrink to nothing.
    Style style = fitted(value_style(16), value, rect.width() - px(10));
    style.size = std::max(style.size, 12.0F);
    const ImVec2 size = text_size(value, style);
    std::string typed = value;
    const ImGuiID key = ImGui::GetID(std::string(id).c_str());
    const bool editing = ImGui::GetStateStorage()->GetBool(key);
    input_field(id, rect, typed, size.y, editing ? px(5) : std::max(px(4), (rect.width() - size.x) / 2));
    ImGui::GetStateStorage()->SetBool(key, ImGui::IsItemActive());
    transcript::add_text(rect, typed, style);
    return ImGui::IsItemDeactivatedAfterEdit() ? std::optional(typed) : std::nullopt;
}

bool name_box(std::string_view id, const Rect& rect, std::string& value, bool take_focus) {
    if (take_focus) ImGui::SetKeyboardFocusHere();
    input_field(id, rect, value, text_size("", mono(16)).y, px(8));
    return ImGui::IsKeyPressed(ImGuiKey_Enter, false) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false);
}

std::optional<std::string> prompt_box(std::string_view id, const Rect& rect, const Message& prompt, bool take_focus) {
    std::string typed;
    if (take_focus) ImGui::SetKeyboardFocusHere();
    input_field(id, rect, typed, text_size("", value_style(16)).y, px(8));
    if (!ImGui::IsItemActive()) text_in(rect.inset(px(9), 0), prompt, caption);
    const bool entered = ImGui::IsKeyPressed(ImGuiKey_Enter, false) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false);
    if (!entered || !ImGui::IsItemDeactivated() || trimmed(typed).empty()) return std::nullopt;
    return std::string(trimmed(typed));
}

bool key_pressed(ImGuiKey key, bool repeats) {
    return !keys_are_taken() && ImGui::IsKeyPressed(key, repeats);
}

bool character_typed(char character) {
    return !keys_are_taken() && ImGui::GetIO().InputQueueCharacters.contains(static_cast<ImWchar>(character));
}

void attempt(Notice& notice, const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        notice = {capitalised(error.message) + ".", true};
    }
}

bool notice_bar(Notice& notice, Rect& area) {
    constexpr float button_room = 150;

    if (notice.text.empty()) return false;

    const float text_width = area.width() - px(button_room);
    const float height = text_size(notice.text, body, text_width).y + px(18);
    const Panel panel("notice", area.cut_top(height, px(10)), px(16, 4),
                      dimmed(notice.is_error ? colour::fault : colour::accent, 0.2F));

    Rect rest = panel.rest();
    paragraph(rest.min + px(0, 5), text_width, notice.text, body);
    const bool dismissed = button("dismiss", rest.cut_right(px(button_width)).cut_top(px(heading_row)), tr("Dismiss"));
    if (dismissed) notice = {};
    return dismissed;
}

}  // namespace warplens::ui
