// Two of a lesson's kernels side by side: their pictures, counts and times.
#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

constexpr float half_gap = 28;
constexpr float label_width = 240;
constexpr float fact_height = 23;

/// One of the two kernels. It has no frame until its result is in.
struct Half {
    const Session& session;
    const Frame* frame;
    OpenViews& views;
};

/// A line of the table under a picture.
struct Fact {
    Message label;
    std::optional<double> amount;
    Message text;
    bool is_estimate = false;
};

Fact count(const Message& label, u64 amount) {
    return {label, static_cast<double>(amount), grouped(amount)};
}

/// Absent until the emulator has counted it in every block.
Fact traffic(const Message& label, const CheckReport& report, bool in_global, u64 TrafficCount::* what) {
    if (!report.is_checked || report.sample) return {label, std::nullopt, "…"};
    u64 total = 0;
    for (const auto& [key, amount] : report.traffic) total += is_global(key.second) == in_global ? amount.*what : 0;
    return count(label, total);
}

Fact time_of(const Session& session) {
    const std::optional<TimedLaunch> timed = session.fresh_times();
    const std::optional<Seconds> time = timed ? timed->kernel_time() : std::nullopt;
    if (!time) return {tr("Time"), std::nullopt, session.is_timed() ? tr("none") : tr("Measuring…")};
    return {tr("Time for {}", counted(elements_of(timed->spec), "element")), time->value, time->text(),
            time->is_estimate};
}

std::vector<Fact> facts_of(const Half& half) {
    if (half.frame == nullptr) return {};
    const DocumentResult& result = half.frame->result;
    u64 reads = 0;
    for (size_t buffer = 0; buffer < result.maps.totals.size(); ++buffer)
        reads += result.bound().buffer(buffer).space == Space::global ? result.maps.totals[buffer].reads : 0;
    const BlockDetail* detail = half.frame->detail;
    return {count(tr("Global reads"), reads),
            traffic(tr("Shared requests"), result.report, false, &TrafficCount::requests),
            traffic(tr("Shared wavefronts"), result.report, false, &TrafficCount::transactions),
            detail == nullptr || detail->trace().lineage.truncated
                ? Fact{tr("Barriers a block"), std::nullopt, "…"}
                : count(tr("Barriers a block"), detail->trace().lineage.barriers),
            time_of(half.session)};
}

/// Each with a bar, on one scale with the other kernel's.
void draw_facts(const std::vector<Fact>& facts, const std::vector<Fact>& others, Rect rect) {
    for (size_t index = 0; index < facts.size(); ++index) {
        const Fact& fact = facts[index];
        Rect row = rect.cut_top(px(fact_height));
        text_in(row.cut_left(std::min(row.width() * 0.55F, px(label_width)), px(6)), fact.label, note);
        const Rect value = row.cut_right(row.width() * 0.5F, px(8));
        fitted_text(value.right(), fact.text, fact.amount ? value_style(16) : note, value.width(), Align::right);
        const double amount = fact.amount.value_or(0);
        const double most = std::max(amount, others.empty() ? 0 : others[index].amount.value_or(0));
        if (amount > 0)
            time_bar(row.cut_left(std::max(px(3), row.width() * static_cast<float>(amount / most))).inset(0, px(5)),
                     colour::accent, fact.is_estimate);
    }
}

Footer draw_half(const Half& half, Rect rect) {
    if (half.frame == nullptr) {
        const Message& error = half.session.error();
        paragraph(rect.min, rect.width(), error.empty() ? tr("Compiling…") : capitalised(error), note);
        return {};
    }
    const Frame& frame = *half.frame;
    text_in(rect.cut_top(px(heading_row)), translated(frame.result.document.variant()->label),
            {20, has_error(frame.result.report.findings) ? colour::fault : colour::text, Face::strong});

    if (!frame.result.maps.has_owners) return {};

    const Clip clip(rect.inset(-px(8), 0));
    Footer footer = half.views.for_frame(frame).draw(frame, rect, {.hovered = touch("view", rect).hovered});
    footer.caption = trimmed((footer.headline + " " + footer.caption).str());
    const bool is_sound = !frame.result.has_errors() && !footer.caption.empty();
    footer.caption = is_sound ? footer.caption : sentence_for(frame.result);
    return footer;
}

}  // namespace

void comparison_panel(Workspace& workspace, const Session& session, const Frame& frame, Beside& beside,
                      const Frame* other, const Rect& rect) {
    const Panel panel("picture", rect, frame.is_terse ? px(12, 3) : px(side_padding, 12));
    Rect area = panel.rest();
    const Rect legend = area.cut_bottom(px(name_row));
    const std::array halves{Half{beside.session(), other, beside.views()}, Half{session, &frame, workspace.views}};
    const std::array facts{facts_of(halves[0]), facts_of(halves[1])};
    const float width = (area.width() - px(half_gap)) / 2;
    line(area.top(), area.bottom(), colour::line, 1);

    Footer footer;
    for (size_t index = 0; index < halves.size(); ++index) {
        ImGui::PushID(static_cast<int>(index));
        Rect half = area.cut_left(width, px(half_gap));
        draw_facts(facts[index], facts[1 - index],
                   half.cut_bottom(px(fact_height) * static_cast<float>(facts[1].size())));
        const Rect words = half.cut_bottom(px(2 * small_row));
        footer = draw_half(halves[index], half);
        sentence(words, footer.caption, body);
        ImGui::PopID();
    }
    Rect strip = legend;
    std::vector<std::string> origins;
    for (const Half& half : halves) {
        const std::optional<TimedLaunch> timed = half.session.fresh_times();
        if (timed && timed->kernel_time() && std::ranges::count(origins, timed->kernel_origin().str()) == 0)
            origins.push_back(timed->kernel_origin());
    }
    const Message origin = capitalised(joined(origins, "; "));
    take_right(strip, origin, fitted({15, colour::amber}, origin, strip.width() / 2), 12);
    draw_legend(footer, strip);
    workspace.reveal_selection = false;
}

}  // namespace warplens::ui
