#include <cmath>

#include "engine/summary.h"
#include "ui/panels.h"
#include "ui/transcript.h"
#include "ui/views.h"

namespace warplens::ui {
namespace {

/// The view follows the shape of the main buffer. A lesson's tile view needs the lesson's own buffers and position.
Footer draw_view(Frame& frame, const Rect& area, const Gesture& gesture) {
    const Job& job = frame.job();
    const std::optional<size_t> buffer = main_buffer(frame.outcome());
    const Shape shape = buffer ? job.buffer(*buffer).shape : Shape{};
    frame.state.shows_image = is_image(shape);
    if (buffer && is_image(shape)) return image_view(frame, area, gesture, *buffer);
    if (buffer && shape.columns > 0) return matrix_view(frame, area, gesture, *buffer);
    const bool has_tile_view = frame.view() == ViewKind::tile && !job.refusal && job.buffers.size() == 2 &&
                               !job.position.empty() && job.scene.reference;
    return has_tile_view ? tile_view(frame, area, gesture) : array_view(frame, area, gesture);
}

Gesture read_gesture(State& state, const Rect& view, Rect buttons) {
    constexpr double notch = 1.3;
    Gesture gesture{.pivot = view.centre()};

    const auto pressed = [&](const char* id, Icon icon, const char* tip, ImGuiKey key) {
        return icon_button(id, buttons.cut_left(buttons.height()), icon, tip) || key_pressed(key, true);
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
    std::string words = summarise(frame.outcome(), frame.view());
    Style style{22, frame.job().refusal ? colour::fault : colour::text};
    if (!error.empty()) {
        words = tr("{}. The last picture stays up.", error.substr(0, std::min(error.find(":\n"), error.find('\n'))));
        if (!words.starts_with(frame.state.setup.code().code.file_name)) words = capitalised(words);
        style.colour = colour::fault;
    }
    if (frame.session.seconds_drawing() > 0.4) {
        launch_progress(frame.session, rect, "Running the new launch");
        return;
    }
    sentence(rect, words, style);
}

}  // namespace

void launch_progress(Session& session, Rect rect, std::string_view doing) {
    if (progress_bar(rect, doing, session.engine().progress())) session.cancel();
}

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
    const bool has_shared = std::ranges::count(frame.job().regions, Space::shared, &Region::space) > 0;
    if (has_shared && frame.lesson().id.empty())
        shared_tab(frame, area.cut_bottom(std::min(area.height() * 0.36F, shared_height(frame))).inset(-px(22), 0));
    transcript::enter_panel("picture");
    const Gesture gesture = read_gesture(frame.state, area, strip.cut_right(3 * strip.height()));

    Footer footer = draw_view(frame, area, gesture);
    const auto found = [&](FindingKind kind) { return find_kind(frame.outcome().findings, kind) != nullptr; };
    if (frame.outcome().picture.backend == Backend::gpu &&
        (found(FindingKind::race) || found(FindingKind::uninitialized_read))) {
        footer.caption =
            "The results are the GPU's, and the steps are the emulator's. With this bug they may differ, or even be "
            "right.";
    }
    if (frame.job().refusal) footer = {.caption = frame.job().refusal->fix};
    if (frame.is_current()) frame.state.reveal_selection = false;
    draw_footer(footer, captions, strip);
}

}  // namespace warplens::ui
