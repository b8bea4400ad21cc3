#include <cmath>

#include "engine/summary.h"
#include "ui/panels.h"
#include "ui/transcript.h"
#include "ui/views.h"

namespace warplens::ui {
namespace {

/// The view that the lesson asks for. Absent when the launch, perhaps of edited code, lacks what that view needs.
std::optional<Footer> lesson_view(Frame& frame, const Rect& area, const Gesture& gesture, size_t buffer) {
    const Job& job = frame.job();
    const Shape& shape = job.buffer(buffer).shape;
    const Numbers& numbers = frame.shown.setup.numbers;
    const bool is_pair = job.buffers.size() == 2;
    const auto tile = std::ranges::find(job.regions, Space::shared, &Region::space);
    const i64 depth = numbers.contains("D") ? numbers.at("D") : 0;
    const auto is = [&](ViewKind view) { return frame.view() == view; };
    if (is(ViewKind::tile) && is_pair && shape.columns == 0 && !job.position.empty() && job.scene.reference)
        return tile_view(frame, area, gesture);
    if (is(ViewKind::sms) && frame.shown.extras.landings) return sms_view(frame, area, gesture);
    if (is(ViewKind::warps)) return warps_view(frame, area, gesture);
    if (is(ViewKind::requests) && shape.columns > 0) return requests_view(frame, area, gesture, buffer);
    if (is(ViewKind::halo) && is_pair && is_image(shape) && job.buffer(0).shape == job.buffer(1).shape)
        return halo_view(frame, area, gesture, buffer);
    if (is(ViewKind::bins) && is_pair && shape.count > 0 && shape.count <= 64 && frame.blocks_shown == ~0U)
        return bins_view(frame, area, gesture, buffer);
    if (is(ViewKind::tree) && tile != job.regions.end() && tile->shape.count <= 1024)
        return tree_view(frame, area, gesture, static_cast<u32>(tile - job.regions.begin()));
    if (is(ViewKind::slices) && depth > 0 && shape.columns > 0 && shape.count > 0 && shape.rows() % depth == 0 &&
        shape.count <= (1U << 18))
        return slices_view(frame, area, gesture, buffer, depth);
    if (is(ViewKind::camera) && is_image(shape)) return camera_view(frame, area, gesture, buffer);
    return std::nullopt;
}

/// Failing the lesson's own view, it follows the shape of the main buffer.
Footer draw_view(Frame& frame, const Rect& area, const Gesture& gesture) {
    const Job& job = frame.job();
    if (frame.shown.extras.host)
        return frame.view() == ViewKind::memories ? memories_view(frame, area) : timeline_view(frame, area);
    const std::optional<size_t> buffer = main_buffer(frame.outcome());
    const Shape shape = buffer ? job.buffer(*buffer).shape : Shape{};
    frame.state.shows_image = is_image(shape);
    if (auto footer = buffer && !job.refusal ? lesson_view(frame, area, gesture, *buffer) : std::nullopt)
        return *footer;
    if (buffer && is_image(shape)) return image_view(frame, area, gesture, *buffer);
    return buffer && shape.columns > 0 ? matrix_view(frame, area, gesture, *buffer) : array_view(frame, area, gesture);
}

bool can_zoom(ViewKind view) {
    return view <= ViewKind::tile || view == ViewKind::requests || view == ViewKind::camera;
}

Gesture read_gesture(State& state, const Rect& view, Rect buttons) {
    constexpr double notch = 1.3;
    Gesture gesture{.pivot = view.centre()};

    const auto pressed = [&](const char* id, Icon icon, const char* tip, ImGuiKey key) {
        return (buttons.width() > 1 && icon_button(id, buttons.cut_left(buttons.height()), icon, translated(tip))) ||
               key_pressed(key, true);
    };
    if (pressed("zoom out", Icon::minus, phrase("Zoom out (-, or the wheel)"), ImGuiKey_Minus)) gesture.zoom = 0.5;
    if (pressed("zoom in", Icon::plus, phrase("Zoom in (+, or the wheel). Drag to move"), ImGuiKey_Equal))
        gesture.zoom = 2;
    if (pressed("zoom to fit", Icon::fit, phrase("Show everything (0)"), ImGuiKey_0)) state.camera = {};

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
    std::string words = summarise(frame.outcome(), frame.shown.extras, frame.view());
    Style style{22, frame.job().refusal ? colour::fault : colour::text};
    if (!error.empty()) {
        words = tr("{}. The last picture stays up.", error.substr(0, std::min(error.find(":\n"), error.find('\n'))));
        if (!words.starts_with(frame.state.setup.code().code.file_name)) words = capitalised(words);
        style.colour = colour::fault;
    }
    if (frame.session.seconds_drawing() > 0.4) {
        launch_progress(frame.session, rect, tr("Running the new launch"));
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
        legend.push_back({Look::rewritten, tr("written more than once")});
    }
    if (find_kind(outcome.findings, FindingKind::unwritten_output) != nullptr)
        legend.push_back({Look::missed, tr("never written")});
    if (find_kind(outcome.findings, FindingKind::out_of_bounds) != nullptr)
        legend.push_back({Look::stray, tr("out of bounds")});
}

void picture_panel(Frame& frame, const Rect& rect) {
    const Panel panel("picture", rect, px(24, 12));
    Rect area = panel.rest();
    headline(frame, area.cut_top(px(48)));
    if (!frame.is_bare) transport(frame, area.cut_bottom(transport_height(frame)));
    Rect strip = area.cut_bottom(px(40)).inset(0, px(5));
    const Rect captions = area.cut_bottom(px(24));
    const bool has_shared = std::ranges::count(frame.job().regions, Space::shared, &Region::space) > 0;
    if (has_shared && frame.lesson().id.empty())
        shared_tab(frame, area.cut_bottom(std::min(area.height() * 0.36F, shared_height(frame))).inset(-px(22), 0));
    transcript::enter_panel("picture");
    const Gesture gesture = read_gesture(
        frame.state, area, strip.cut_right(frame.is_bare || !can_zoom(frame.view()) ? 0 : 3 * strip.height()));

    Footer footer = draw_view(frame, area, gesture);
    const auto found = [&](FindingKind kind) { return find_kind(frame.outcome().findings, kind) != nullptr; };
    if (frame.outcome().picture.backend == Backend::gpu &&
        (found(FindingKind::race) || found(FindingKind::uninitialized_read))) {
        footer.caption =
            tr("The results are the GPU's, and the steps are the emulator's. With this bug they may differ, or even be "
               "right.");
    }
    if (frame.job().refusal && !frame.shown.extras.host) footer = {.caption = frame.job().refusal->fix};
    if (frame.is_current()) frame.state.reveal_selection = false;
    draw_footer(footer, captions, strip);
}

}  // namespace warplens::ui
