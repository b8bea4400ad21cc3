// While presenting: what the inspector and the results panel would show, in a few large lines.
#include <ranges>
#include "core/finding.h"
#include "ui/panels/panels.h"
#include "ui/panels/steps.h"

namespace warplens::ui {
namespace {

constexpr ImVec2 evidence_padding{14, 6};
constexpr size_t most_formulas = 3;

struct Line {
    Message words;
    Style style;
};

/// Whether the learner, or the step's answer, has asked for the times.
bool wants_times(const Workspace& workspace) {
    const LessonStep* step = current_step(workspace);
    return step != nullptr && (step->tab == Tab::timing || !step->against.empty());
}

/// "i = 1 * 8 + 5 = 13", under the thread's name. The code beside it has the same lines in names.
void add_arithmetic(const Frame& frame, std::vector<Line>& lines) {
    if (frame.detail == nullptr || !frame.focus.thread || frame.result.program) return;
    const ThreadHistory& history = frame.detail->history;
    Message heading_line = capitalised(thread_name(frame.launch(), *frame.focus.thread));
    const auto is_focused = [&](const ElementAccess& access) {
        return access.is_write && access.region == frame.focus.region && access.element == frame.focus.element;
    };
    if (const auto store = std::ranges::find_if(history.accesses, is_focused); store != history.accesses.end()) {
        const auto event = std::ranges::find(history.events, store->step, &ThreadEvent::step);
        if (event != history.events.end()) heading_line += ": " + event->text;
    }
    lines.push_back({heading_line, {presented_size, frame.thread_colour(*frame.focus.thread), Face::strong}});

    // The thread's position comes first, wherever the code works it out.
    std::vector<Formula> formulas = history.formulas;
    std::ranges::stable_partition(formulas, [&](const Formula& formula) {
        return std::ranges::count(frame.bound().spec.position, formula.name) > 0;
    });
    std::vector<std::string> sums;
    for (const Formula& formula : formulas) {
        if (formula.terms.size() > 1 && sums.size() < most_formulas)
            sums.push_back(fmt::format("{} = {} = {}", formula.name, filled_text(formula.terms), formula.result));
    }
    // The x and the y share a line.
    if (sums.size() > 1 && sums[0].size() + sums[1].size() < 48) {
        sums[1] = sums[0] + "    " + sums[1];
        sums.erase(sums.begin());
    }
    for (const std::string& sum : sums) lines.push_back({sum, mono(presented_size)});
}

void add_findings(const Frame& frame, std::vector<Line>& lines) {
    const std::vector<Finding>& findings = frame.result.report.findings;
    if (findings.empty()) return;
    // A step chooses its element to point at the finding that it is about.
    const auto chosen = std::ranges::find_if(
        findings, [&](const Finding& it) { return it.element && it.element == frame.chosen.element; });
    // Where that element is only one of a race's victims, the race is still what explains it.
    const Finding* race = frame.race_on_chosen();
    const Finding& otherwise = race != nullptr ? *race : findings.front();
    const Finding& first = chosen == findings.end() ? otherwise : *chosen;
    const ImU32 ink = has_error(findings) ? colour::fault : colour::amber;
    lines.push_back({title_of(first.kind) + ". " + first.message, {17, ink}});

    std::vector<std::string> others;
    for (const Finding& finding : findings) {
        const std::string title = title_of(finding.kind);
        if (finding.kind != first.kind && std::ranges::count(others, title) == 0) others.push_back(title);
    }
    if (!others.empty()) lines.back().words += " " + tr("Also: {}.", listed(others));
}

void add_traffic(const Frame& frame, std::vector<Line>& lines) {
    constexpr size_t most_rows = 4;
    for (const auto& [key, count] : frame.result.report.traffic | std::views::take(most_rows)) {
        const u64 each = (count.transactions + count.requests / 2) / std::max<u64>(count.requests, 1);
        const Message cost = is_global(key.second) ? tr("about {} a request, {:.0f}% used", counted(each, "sector"),
                                                        100 * count.share_used())
                                                   : tr("about {} a request", counted(each, "wavefront"));
        lines.push_back({tr("line {}  {}", key.first, name_of(key.second)) + ": " + cost, {presented_size}});
    }
}

void add_time(const Session& session, std::vector<Line>& lines) {
    const std::optional<TimedLaunch> timed = session.fresh_times();
    if (const std::optional<Seconds> time = timed ? timed->kernel_time() : std::nullopt) {
        lines.push_back({tr("Kernel") + ": " + time->text() + ", " + timed->kernel_origin(), {presented_size}});
    } else if (!session.is_timed()) {
        lines.push_back({tr("Measuring…"), note});
    }
}

std::vector<Line> lines_of(const Workspace& workspace, const Session& session, const Frame& frame) {
    std::vector<Line> lines;
    if (frame.asks()) return lines;
    const bool compares = !workspace.timing.wishes.launch.against.empty();
    if (!wants_times(workspace)) add_arithmetic(frame, lines);
    add_findings(frame, lines);
    if (workspace.tab == Tab::memory) add_traffic(frame, lines);
    if (wants_times(workspace) && (!compares || !session.is_timed())) add_time(session, lines);
    // A finding says more than the picture's caption. A host program's says whether it is a model, as its times do.
    const bool has_caption = frame.result.program ? !compares : frame.result.report.findings.empty();
    if (has_caption && !workspace.caption.empty())
        lines.push_back({trimmed(workspace.caption.str()), {17, colour::muted}});
    return lines;
}

}  // namespace

float evidence_height(const Workspace& workspace, const Session& session, const Frame& frame, float width) {
    float height = frame.asks() ? 0 : compared_times_height(times_compared(session));
    for (const Line& line : lines_of(workspace, session, frame))
        height += text_size(line.words, line.style, width - px(2 * evidence_padding.x)).y;
    return height > 0 ? height + px(2 * evidence_padding.y + 1) : 0;
}

void evidence_panel(const Workspace& workspace, const Session& session, const Frame& frame, const Rect& rect) {
    Panel panel("evidence", rect, px(evidence_padding.x, evidence_padding.y));
    const std::vector<ComparedTime> times = frame.asks() ? std::vector<ComparedTime>{} : times_compared(session);
    compared_times(times, panel.row(compared_times_height(times) / px(1)));
    for (const Line& line : lines_of(workspace, session, frame)) panel.paragraph(line.words, line.style);
}

}  // namespace warplens::ui
