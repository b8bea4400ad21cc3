#include "core/finding.h"
#include "session/resolve/guessed_findings.h"
#include "ui/panels/panels.h"
#include "ui/views/view_table.h"

namespace warplens::ui {
namespace {

constexpr float card_indent = 16;
constexpr float card_title_height = 28;

void draw_finding(const Frame& frame, Panel& panel, const Finding& finding, size_t index) {
    const bool is_error = finding.severity == Severity::error;
    const ImU32 ink = is_error ? colour::fault : colour::amber;
    const float width = panel.rest().width() - px(card_indent);
    const float height = px(card_title_height) + text_size(finding.message, body, width).y +
                         text_size(finding.fix, caption, width).y + px(6);
    const Rect card = Rect::at(panel.rest().min, {panel.rest().width(), height});
    const Contact contact = touch(fmt::format("finding {}", index), card);
    const bool chosen = frame.finding && frame.finding->message == finding.message;
    if (contact.hovered || chosen) fill(card, chosen ? dimmed(ink, 0.13F) : colour::empty, 6);
    fill(Rect(card).cut_left(px(4)), ink, 2);
    if (contact.clicked) frame.actions.go_to(finding, frame.bound());

    std::vector<std::string> facts;
    if (!is_error) facts.push_back(tr("warning"));
    if (finding.line() > 0) facts.push_back(tr("line {}", finding.line()));
    const bool of_elements = finding.kind == FindingKind::unwritten_output || finding.kind == FindingKind::wrong_result;
    Message count = finding.element ? counted(finding.count, "access") : counted(finding.count, "thread");
    if (is_about_values(finding.kind)) count = counted(finding.count, "time");
    if (finding.kind != FindingKind::invalid_launch && finding.kind != FindingKind::not_a_number)
        facts.push_back(of_elements ? counted(finding.count, "element") : count);
    const Rect title =
        text(panel.row(card_title_height).left() + px(card_indent, 0), title_of(finding.kind), {16, ink, Face::strong});
    text(title.right() + px(14, 0), joined(facts, " · "), caption);
    panel.paragraph(finding.message, body, card_indent);
    panel.paragraph(finding.fix, caption, card_indent);
    panel.gap(14);
}

}  // namespace

void findings_tab(Session& session, const Frame& frame, const Rect& rect) {
    Panel panel("findings", rect, px(side_padding, 10));
    const CheckReport& report = frame.result.report;
    if (!session.error().empty()) {
        panel.paragraph(session.error(), mono(15, colour::fault));
        return;
    }
    for (size_t index = 0; index < report.findings.size(); ++index)
        draw_finding(frame, panel, report.findings[index], index);
    if (!sentence_for(frame.result).str().ends_with(report.comparison.str())) panel.paragraph(report.comparison, body);
    const Message caveat = caveat_of(frame.result.resolved);
    if (!report.is_checked && session.is_checking()) {
        launch_progress(session, panel.row(title_height), tr("Checking for races, uninitialised reads and barriers"));
    } else if (!report.is_checked) {
        panel.paragraph(tr("Still checking for races, uninitialised reads and barriers…"), note);
    } else if (!report.unchecked.empty()) {
        panel.paragraph(tr("The check is partial: {}.", report.unchecked), {16, colour::amber});
        if (session.is_checking()) launch_progress(session, panel.row(title_height), tr("Checking every block"));
    } else if (report.findings.empty() && !caveat.empty()) {
        panel.paragraph(tr("Nothing goes wrong in this one launch."), {17, colour::text});
    } else if (report.findings.empty()) {
        panel.paragraph(tr("No problems found in this launch."), {17, colour::good});
        panel.paragraph(tr("Checked: bounds, alignment, races, uninitialised reads, barriers, endless loops, "
                           "assertions and unwritten output{}.",
                           frame.bound().spec.knows_right_values() ? tr(", and the values against a reference") : ""),
                        note);
    }
    if (!caveat.empty()) panel.paragraph(caveat, prose(note));
    if (report.is_checked && frame.has_rewrites() && find_kind(report.findings, FindingKind::race) == nullptr) {
        panel.paragraph(tr("Some elements are written more than once. That is no race here: the writes store one "
                           "value, are atomic, "
                           "or come in a sure order."),
                        note);
    }
}

}  // namespace warplens::ui
