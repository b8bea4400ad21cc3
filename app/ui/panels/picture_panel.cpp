#include <cmath>

#include "core/finding.h"
#include "session/resolve/photo_arguments.h"
#include "ui/panels/panels.h"
#include "ui/panels/speed/speed.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

constexpr float headline_height = 48;
constexpr float least_view_height = 250;
constexpr float least_shared_height = 110;
constexpr float caption_height = 24;
constexpr float legend_height = 40;
constexpr float swatch_width = 28;
constexpr float legend_gap = 16;
constexpr float presented_headline_height = 44;
constexpr float wide_above = 950;
constexpr float long_legend_width = 380;

Gesture read_gesture(View& view, const Rect& area, Rect buttons) {
    constexpr double notch = 1.3;
    Gesture gesture{.pivot = area.centre()};

    const auto pressed = [&](const char* id, Icon icon, const char* tip, std::string_view keys) {
        return (buttons.width() > 1 && icon_button(id, buttons.cut_left(buttons.height()), icon, translated(tip))) ||
               std::ranges::any_of(keys, character_typed);
    };
    if (pressed("zoom out", Icon::minus, phrase("Zoom out (-, or the wheel)"), "-")) gesture.zoom = 0.5;
    if (pressed("zoom in", Icon::plus, phrase("Zoom in (+, or the wheel). Drag to move"), "+=")) gesture.zoom = 2;
    if (pressed("zoom to fit", Icon::fit, phrase("Show everything (0)"), "0")) view.show_everything();

    ImGui::SetNextItemAllowOverlap();
    const Contact contact = touch("view", area);
    gesture.hovered = contact.hovered;
    if (contact.held && has_dragged()) gesture.drag = ImGui::GetIO().MouseDelta;
    if (contact.hovered && ImGui::GetIO().MouseWheel != 0) {
        gesture.zoom = std::pow(notch, ImGui::GetIO().MouseWheel);
        gesture.pivot = ImGui::GetMousePos();
    }
    return gesture;
}

void headline(Session& session, const Frame& frame, const Workspace& workspace, const Rect& rect) {
    transcript::enter_panel("picture");
    const Document& document = workspace.document;
    if (frame.asks() && session.error().empty()) {
        text_in(rect, tr("Before the launch"), {20, colour::muted});
        return;
    }
    const std::string error = workspace.editor.is_typing() ? "" : session.error();
    std::string words = workspace.headline.empty() ? sentence_for(frame.result) : workspace.headline;
    Style style{22, frame.bound().refusal ? colour::fault : colour::text};
    if (!error.empty()) {
        words = tr("{}. The last picture stays up.", error.substr(0, std::min(error.find(":\n"), error.find('\n'))));
        if (!words.starts_with(document.original().file_name)) words = capitalised(words);
        style.colour = colour::fault;
    }
    if (session.is_slow()) {
        launch_progress(session, rect, tr("Running the new launch"));
        return;
    }
    sentence(rect, words, style);
}

void explain_missing_picture(Rect area) {
    const Message why =
        tr("This launch is too large to draw: that takes at most {} in an array, and {}. A sample of its blocks was "
           "checked.",
           counted(limits::mapped_elements, "element"), counted(limits::emulated_threads, "thread"));
    area.cut_top(area.height() / 3);
    paragraph(area.cut_top(px(3 * text_row)).min, area.width(), why, note);
}

}  // namespace

void draw_legend(const Footer& footer, Rect strip) {
    const auto style_for = [&](std::span<const LegendEntry> entries) {
        std::string words;
        for (const LegendEntry& entry : entries) words += entry.label;
        return fitted(caption, words,
                      strip.width() - px(swatch_width + legend_gap) * static_cast<float>(entries.size()));
    };
    // The last entries are the faults, which matter most.
    std::span<const LegendEntry> entries = footer.legend;
    while (entries.size() > 1 && style_for(entries).size < desk_or_hall(0, 12)) entries = entries.subspan(1);
    const Style style = style_for(entries);
    for (const LegendEntry& entry : entries) {
        draw_cell(Rect::at(strip.cut_left(px(swatch_width)).left() - px(0, 10), px(20, 20)), entry.look, entry.colour);
        take_left(strip, entry.label, style, legend_gap);
    }
}

Message with_time_left(const Message& doing, const Session& session) {
    const Message left = time_left(session.launcher().progress());
    return left.empty() ? doing : doing + ", " + left;
}

void launch_progress(Session& session, Rect rect, const Message& doing) {
    if (progress_bar(rect, with_time_left(doing, session), session.launcher().progress().share())) session.cancel();
}

void picture_panel(Workspace& workspace, Session& session, const Frame& frame, bool has_controls, const Rect& rect) {
    const bool presents = frame.is_terse;
    const Panel panel("picture", rect, presents ? px(12, 3) : px(side_padding, 12));
    Rect area = panel.rest();
    // A slide is short of height, and where it is wide its sentence takes one line.
    const float presented = area.width() > px(wide_above) ? button_height : presented_headline_height;
    Rect top = area.cut_top(px(presents ? presented : headline_height));
    if (has_controls && !presents && !frame.asks()) view_switch(workspace.timing.wishes, top);
    if (!frame.result.maps.has_owners) {
        workspace.headline = {};
        headline(session, frame, workspace, top);
        explain_missing_picture(area);
        return;
    }
    if (frame.stop_line && has_controls) {
        stop_bar(workspace, frame, area.cut_bottom(transport_height(workspace.playback)));
    } else if (has_controls && !presents && !frame.asks()) {
        transport(frame, workspace.playback, workspace.document.schedule,
                  area.cut_bottom(transport_height(workspace.playback)));
    }
    if (has_controls && !presents) difference_bar(workspace, frame, area);
    if (frame.stop_line) watch_panel(workspace, frame, area);
    View& view = workspace.views.for_frame(frame);
    const Offers offers = has_controls && !frame.asks() ? view.offers(frame, area.width()) : Offers::nothing;
    Rect controls = presents ? area.cut_bottom(px(frame.asks() ? 6 : control_height)).inset(0, px(2))
                             : area.cut_bottom(px(legend_height)).inset(0, px(5));
    // Where the legend and a view's options do not fit side by side, each gets a row.
    const bool has_faults = !frame.result.report.findings.empty() || frame.has_rewrites();
    const bool has_long_legend = has_faults || frame.colour_by >= ColourBy::reads;
    const float room_for_both = px(wide_above + (has_long_legend ? long_legend_width : 0));
    const bool has_two_rows = offers != Offers::nothing && !presents && area.width() < room_for_both;
    const Rect legend_row = area.cut_bottom(has_two_rows ? px(text_row) : 0);
    const Rect captions = area.cut_bottom(presents ? 0 : px(caption_height));

    const bool has_shared = std::ranges::count(frame.bound().regions, Space::shared, &Region::space) > 0;
    // Where the picture has no room to spare, the Shared tab has to do.
    const float shared_room =
        std::min({area.height() * (frame.stop_line && frame.view->shows_shared ? 0.24F : 0.45F), shared_height(frame),
                  frame.stop_line ? area.height() : area.height() - px(least_view_height)});
    const bool shows_shared =
        has_shared && (frame.stop_line || (frame.result.document.is_users() && !frame.view->shows_shared &&
                                           shared_room >= std::min(shared_height(frame), px(least_shared_height))));
    if (shows_shared) shared_tab(frame, area.cut_bottom(shared_room).inset(-px(22), 0));
    transcript::enter_panel("picture");

    const bool has_zoom_buttons = has_controls && !presents && frame.view->zooms;
    const Gesture gesture =
        read_gesture(view, area, controls.cut_right(has_zoom_buttons ? 3 * controls.height() : 0, px(6)));
    Footer footer = view.draw(frame, area, gesture);
    if (shows_shared && has_early_reads(frame))
        footer.legend.push_back({Look::missed, tr("read before it was loaded")});
    if (!frame.is_launched() || !frame.result.report.findings.empty() || !frame.result.report.comparison.empty()) {
        footer.caption = trimmed((std::exchange(footer.headline, {}) + " " + footer.caption).str());
        workspace.headline = {};
    } else if (frame.detail != nullptr || !frame.focus.thread) {
        workspace.headline = footer.headline;
    }
    headline(session, frame, workspace, top);
    workspace.takes_photo = takes_photo(frame.bound().parameters);

    const auto found = [&](FindingKind kind) { return find_kind(frame.result.report.findings, kind) != nullptr; };
    if (frame.result.maps.backend == BackendKind::gpu &&
        (found(FindingKind::race) || found(FindingKind::uninitialized_read))) {
        footer.caption =
            tr("The results are the GPU's, and the steps are the emulator's. With this bug they may differ, or even be "
               "right.");
    }
    if (frame.bound().refusal && !frame.result.program) footer = {.caption = frame.bound().refusal->fix};
    if (frame.reveals_selection) workspace.reveal_selection = false;
    if (frame.asks()) return;

    view_options(workspace, frame, offers, controls);
    draw_legend(footer, has_two_rows ? legend_row : controls);
    if (presents) {
        workspace.caption = footer.caption;
    } else {
        text_in(captions, footer.caption, body);
    }
}

}  // namespace warplens::ui
