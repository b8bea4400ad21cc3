#include <cmath>

#include "engine/summary.h"
#include "model/limits.h"
#include "ui/panels.h"
#include "ui/views.h"

namespace warplens::ui {
namespace {

/// The main buffer, when it is made of pixels.
std::optional<size_t> image_buffer(const Frame& frame) {
    const std::optional<size_t> buffer = main_buffer(frame.outcome());
    if (!buffer) return std::nullopt;
    const Shape& shape = frame.job().buffer(*buffer).shape;
    const bool drawable =
        shape.count > 0 && shape.columns > 0 && std::max(shape.columns, shape.rows()) <= limits::image_side;
    return drawable && shape.type == Scalar::u8 && (shape.channels == 1 || shape.channels == 4) ? buffer : std::nullopt;
}

Gesture read_gesture(State& state, const Rect& view, Rect buttons) {
    constexpr double notch = 1.3;
    Gesture gesture{.pivot = view.centre()};
    const bool typing = ImGui::GetIO().WantTextInput;
    const auto pressed = [&](const char* id, Icon icon, const char* tip, ImGuiKey key) {
        return icon_button(id, buttons.cut_left(buttons.height()), icon, tip) || (!typing && ImGui::IsKeyPressed(key));
    };
    if (pressed("zoom out", Icon::minus, "Zoom out (-, or the wheel)", ImGuiKey_Minus)) gesture.zoom = 0.5;
    if (pressed("zoom in", Icon::plus, "Zoom in (+, or the wheel). Drag to move", ImGuiKey_Equal)) gesture.zoom = 2;
    if (pressed("zoom to fit", Icon::fit, "Show everything (0)", ImGuiKey_0)) state.camera = {};

    ImGui::SetNextItemAllowOverlap();
    const Contact contact = touch("view", view);
    gesture.hovered = contact.hovered;
    if (contact.held && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(5))) gesture.drag = ImGui::GetIO().MouseDelta;
    if (contact.hovered && ImGui::GetIO().MouseWheel != 0) {
        gesture.zoom = std::pow(notch, ImGui::GetIO().MouseWheel);
        gesture.pivot = ImGui::GetMousePos();
    }
    return gesture;
}

void draw_footer(const Footer& footer, Rect captions, Rect strip) {
    text(captions.left(), footer.caption, fitted(body, footer.caption, captions.width()));
    std::string words;
    for (const LegendEntry& entry : footer.legend) words += entry.label;
    const Style style = fitted(caption, words, strip.width() - px(48) * static_cast<float>(footer.legend.size()));
    for (const LegendEntry& entry : footer.legend) {
        draw_cell(Rect::at(strip.cut_left(px(28)).left() - px(0, 10), px(20, 20)), entry.look, entry.colour);
        strip.cut_left(text(strip.left(), entry.label, style).width() + px(20));
    }
}

void headline(const Frame& frame, const Rect& rect) {
    const std::string& error = frame.session.error();
    std::string sentence = summarise(frame.outcome(), frame.lesson().view);
    Style style{22, frame.job().refusal ? colour::fault : colour::text};
    if (!error.empty()) {
        sentence = capitalised(std::string(split(error, '\n').front())) +
                   (error.find('\n') == std::string::npos ? "." : "") + " The last picture stays up.";
        style.colour = colour::fault;
    } else if (frame.session.seconds_drawing() > 0.4) {
        sentence = "Running the new launch…";
        style.colour = colour::muted;
    }
    if (text_size(sentence, {18}).x <= rect.width()) {
        text(rect.left(), sentence, fitted(style, sentence, rect.width()));
        return;
    }
    style.size = 17;
    const Clip clip(rect);
    paragraph(rect.min, rect.width(), sentence, style);
}

}  // namespace

void add_fault_legend(const Frame& frame, std::vector<LegendEntry>& legend) {
    const Outcome& outcome = frame.outcome();
    if (std::ranges::any_of(outcome.picture.totals, [](const BufferTotals& totals) { return totals.rewritten > 0; })) {
        legend.push_back({Look::rewritten, "written more than once"});
    }
    if (find_kind(outcome.findings, FindingKind::unwritten_output) != nullptr)
        legend.push_back({Look::missed, "never written"});
    if (find_kind(outcome.findings, FindingKind::out_of_bounds) != nullptr)
        legend.push_back({Look::stray, "out of bounds"});
}

void picture_panel(Frame& frame, const Rect& rect) {
    const Panel panel("picture", rect, px(24, 12));
    Rect area = panel.rest();
    headline(frame, area.cut_top(px(48)));
    transport(frame, area.cut_bottom(transport_height(frame)));
    Rect strip = area.cut_bottom(px(40)).inset(0, px(5));
    const Rect captions = area.cut_bottom(px(24));
    const Gesture gesture = read_gesture(frame.state, area, strip.cut_right(3 * strip.height()));

    Footer footer;
    if (const std::optional<size_t> image = image_buffer(frame)) {
        footer = image_view(frame, area, gesture, *image);
    } else if (frame.lesson().view == ViewKind::tile && !frame.job().refusal) {
        footer = tile_view(frame, area, gesture);
    } else {
        footer = array_view(frame, area, gesture);
    }
    if (frame.job().refusal) footer = {.caption = frame.job().refusal->fix};
    if (frame.is_current()) frame.state.reveal_selection = false;
    draw_footer(footer, captions, strip);
}

}  // namespace warplens::ui
