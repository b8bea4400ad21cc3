#include <fmt/format.h>

#include "ui/panels.h"

namespace warplens::ui {
namespace {

void go_to(Frame& frame, const Finding& finding) {
    State& state = frame.state;
    const std::optional<ThreadId> thread =
        finding.culprits.empty() ? std::nullopt : std::optional(finding.culprits.back().thread);
    const bool at_barrier = finding.kind == FindingKind::barrier_divergence;
    select(state, {frame.job().regions[finding.region].name, finding.element,
                   at_barrier ? finding.culprits.front().thread : thread});
    state.finding = finding;
    state.seek_finding = thread.has_value();
    state.reveal_selection = true;
    state.playback = {
        .steps_block = thread.has_value(), .step_by = state.playback.step_by, .speed = state.playback.speed};
}

void draw_finding(Frame& frame, Panel& panel, const Finding& finding, size_t index) {
    const bool is_error = finding.severity == Severity::error;
    const ImU32 ink = is_error ? colour::fault : colour::amber;
    const float width = panel.rest().width() - px(16);
    const float height =
        px(28) + text_size(finding.message, body, width).y + text_size(finding.fix, caption, width).y + px(6);
    const Rect card = Rect::at(panel.rest().min, {panel.rest().width(), height});
    const Contact contact = touch(fmt::format("finding {}", index), card);
    const bool chosen = frame.state.finding && frame.state.finding->message == finding.message;
    if (contact.hovered || chosen) fill(card, chosen ? dimmed(ink, 0.13F) : colour::empty, 6);
    fill(Rect(card).cut_left(px(4)), ink, 2);
    if (contact.clicked) go_to(frame, finding);

    std::vector<std::string> facts;
    if (!is_error) facts.push_back(tr("warning"));
    if (finding.line() > 0) facts.push_back(tr("line {}", finding.line()));
    const bool of_elements = finding.kind == FindingKind::unwritten_output || finding.kind == FindingKind::wrong_result;
    if (finding.kind != FindingKind::invalid_launch)
        facts.push_back(counted(finding.count, of_elements ? "element" : (finding.element ? "access" : "thread")));
    const Rect title = text(panel.row(28).left() + px(16, 0), title_of(finding.kind), {16, ink, Face::strong});
    text(title.right() + px(14, 0), joined(facts, " · "), caption);
    panel.paragraph(finding.message, body, 16);
    panel.paragraph(finding.fix, caption, 16);
    panel.gap(14);
}

}  // namespace

void findings_tab(Frame& frame, const Rect& rect) {
    Panel panel("findings", rect, px(24, 10));
    const Outcome& outcome = frame.outcome();
    if (!frame.session.error().empty()) {
        panel.paragraph(frame.session.error(), mono(15, colour::fault));
        return;
    }
    for (size_t index = 0; index < outcome.findings.size(); ++index)
        draw_finding(frame, panel, outcome.findings[index], index);
    if (!outcome.verdict && frame.session.is_checking()) {
        launch_progress(frame.session, panel.row(36), tr("Checking for races, uninitialised reads and barriers"));
    } else if (!outcome.verdict) {
        panel.paragraph(tr("Still checking for races, uninitialised reads and barriers…"), note);
    } else if (!outcome.verdict->gap.empty()) {
        panel.paragraph(tr("The check is partial: {}.", outcome.verdict->gap), {16, colour::amber});
    } else if (outcome.findings.empty()) {
        panel.paragraph(tr("No problems found in this launch."), {17, colour::good});
        panel.paragraph(tr("Checked: bounds, alignment, races, uninitialised reads, barriers, endless loops, "
                           "assertions and unwritten output{}.",
                           frame.job().scene.reference ? tr(", and the values against a reference") : ""),
                        note);
    }
    const bool rewrites =
        std::ranges::any_of(outcome.picture.totals, [](const BufferTotals& totals) { return totals.rewritten > 0; });
    if (outcome.verdict && rewrites && find_kind(outcome.findings, FindingKind::race) == nullptr) {
        panel.paragraph(tr("Some elements are written more than once. That is no race here: the writes store one "
                           "value, are atomic, "
                           "or come in a sure order."),
                        note);
    }
}

}  // namespace warplens::ui
