#include "ui/panels/speed/speed.h"

namespace warplens::ui {
namespace {

constexpr float card_padding = 14;
constexpr float keep_width = 190;
constexpr size_t most_kept = 12;

void draw_suggestion(Panel& panel, const Suggestion& suggestion, size_t number, Document& document) {
    const model::Advice& advice = suggestion.advice;
    const std::string time = model::rough_seconds(advice.seconds);
    const Message words =
        suggestion.change ? advice.message
                          : advice.message + " " + advice.fix + " " + tr("At best it would then take about {}.", time);
    const Style style{16, colour::text};
    const float height = text_size(words, style, panel.rest().width() - px(2 * card_padding)).y / px(1);
    Rect card = panel.row(height + heading_row + card_padding + 6 + (suggestion.change ? bar_row : 0));
    panel.gap(8);
    fill(card, dimmed(colour::accent, 0.18F), panel_rounding);
    card = card.inset(px(card_padding), px(card_padding / 2));
    text_in(card.cut_top(px(heading_row)), advice.title, heading);
    paragraph(card.min, card.width(), words, style);
    if (suggestion.change &&
        button(fmt::format("try {}", number), card.cut_bottom(px(button_height + 4)).inset(0, px(2)),
               tr("Try {}: about {}", suggestion.change_name, time)))
        document = *suggestion.change;
}

KeptLaunch launch_to_keep(const Workspace& workspace, const Document& document, const TimedLaunch& timed) {
    const Message kernel = document.is_users() ? Message(timed.line.substr(0, timed.line.find("<<<")))
                                               : translated(document.variant()->label);
    return {document, workspace.timing.wishes.launch.large,
            kernel + " · " + counted(elements_of(timed.spec), "element"), timed.kernel_time().value(),
            timed.timing.estimate};
}

/// Returns whether its cross was pressed.
bool draw_kept(Panel& panel, const KeptLaunch& kept, size_t number, bool is_open, Workspace& workspace) {
    Rect rows = panel.row(text_row + small_row + 4);
    const bool is_dropped =
        icon_button(fmt::format("drop {}", number), rows.cut_right(px(name_row), px(4)).inset(0, px(10)), Icon::close,
                    tr("Remove it from the table"));
    const Contact contact = touch(fmt::format("kept {}", number), rows);
    hint(model::explain(*kept.estimate));
    if (is_open || contact.hovered)
        fill(rows.inset(-px(6), px(1)), is_open ? dimmed(colour::accent, 0.12F) : colour::empty, 4);
    if (contact.clicked && kept.document.source == workspace.document.source &&
        kept.document.edited == workspace.document.edited) {
        workspace.document = kept.document;
        workspace.timing.wishes.launch.large = kept.is_large;
    }
    Rect first = rows.cut_top(px(text_row + 2));
    take_right(first, kept.time.text(), {16, colour::text, Face::strong}, 10);
    text_in(first, chevrons(kept.estimate->launch), mono(15));
    take_right(rows, model::title_of(kept.estimate->limit), {14, colour::muted}, 10);
    const bool is_for_other_gpu = kept.estimate->gpu != workspace.document.hardware.gpu;
    text_in(rows, is_for_other_gpu ? kept.estimate->gpu->id + " · " + kept.label : kept.label, {14, colour::muted});
    return is_dropped;
}

}  // namespace

void advice_panel(Workspace& workspace, const Session& session, const Rect& rect) {
    Panel panel("advice", rect, px(16, 12));
    const std::optional<TimedLaunch> timed = session.fresh_times();
    const model::EstimatePtr estimate = timed && session.error().empty() ? timed->timing.estimate : nullptr;
    const SpeedSession& speed = session.speed();
    // Speed comes second to being right.
    if (estimate && speed.has_advised() && session.shown() != nullptr && !session.shown()->has_errors()) {
        const size_t count = std::min<size_t>(speed.suggestions().size(), is_presenting() ? 1 : 2);
        for (size_t number = 0; number < count; ++number)
            draw_suggestion(panel, speed.suggestions()[number], number, workspace.document);
    }

    std::vector<KeptLaunch>& kept = workspace.timing.kept;
    Rect title = panel.row(bar_row);
    const bool is_new = estimate && std::ranges::count(kept, estimate, &KeptLaunch::estimate) == 0;
    if (is_new && bar_button("keep", title, tr("Keep this launch"), 4, keep_width)) {
        if (kept.size() == most_kept) kept.erase(kept.begin());
        kept.push_back(launch_to_keep(workspace, *speed.document(), *timed));
    }
    text_in(title, tr("Compared"), heading);
    if (kept.empty() && !is_presenting())
        panel.paragraph(tr("Keep a launch, change a slider or the code, and keep that too."), caption);
    for (size_t number = 0; number < kept.size(); ++number) {
        if (draw_kept(panel, kept[number], number, kept[number].estimate == estimate, workspace))
            kept.erase(kept.begin() + static_cast<i64>(number));
    }
}

}  // namespace warplens::ui
