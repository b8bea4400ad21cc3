#include "ui/panels/speed/speed.h"

namespace warplens::ui {
namespace {

constexpr float switch_width = 170;
constexpr float size_switch_width = 210;
constexpr float part_choice_width = 120;
constexpr float part_gap = 10;
/// In a lower panel, the neighbouring launches are left out.
constexpr float neighbours_above = 620;

Message headline_of(const TimedLaunch& timed) {
    const Seconds time = timed.kernel_time().value();
    const Message took =
        time.is_estimate ? tr("About {}.", model::rough_seconds(time.value)) : Message(time.text() + ".");
    return took + " " + model::explain(*timed.timing.estimate);
}

Message provenance_of(const TimedLaunch& timed) {
    const model::Estimate& estimate = *timed.timing.estimate;
    const Message origin = capitalised(timed.kernel_origin());
    if (timed.kernel_time().value().is_estimate) return tr("{}. No GPU timed it.", origin);
    return tr("{}. The reasons are {}: {}.", origin, model::origin_of(*estimate.gpu),
              model::time_text(estimate.seconds, true));
}

void rule_below(Rect& rect) {
    const Rect gap = rect.cut_top(px(2 * part_gap));
    line(gap.left(), gap.right(), colour::line, 1);
}

void draw_parts(Workspace& workspace, const Session& session, const TimedLaunch& timed, Rect area) {
    const model::Estimate& estimate = *timed.timing.estimate;
    const std::vector<ComparedTime> compared = times_compared(session);
    if (!compared.empty()) compared_times(compared, area.cut_bottom(compared_times_height(compared), px(4)));
    const auto draw_roofline = [&](const Rect& rect) {
        roofline(estimate, timed.kernel_time().value(), workspace.timing.kept, compared, rect);
    };
    if (workspace.timing.speed_part == SpeedPart::sm)
        return sm_timeline(estimate, workspace.timing.timeline_zoom, area);
    if (workspace.timing.speed_part == SpeedPart::roofline) return draw_roofline(area);

    const SweepSession& neighbours = session.speed().neighbours();
    const bool has_neighbours = neighbours.error().empty() && area.height() > px(neighbours_above);
    const float height = area.height();
    sm_timeline(estimate, workspace.timing.timeline_zoom, area.cut_top(height * (has_neighbours ? 0.42F : 0.52F)));
    rule_below(area);
    Rect middle = area.cut_top(has_neighbours ? height * 0.3F : area.height());
    limit_bars(estimate, middle.cut_left(middle.width() * 0.52F, px(2 * part_gap)));
    draw_roofline(middle);
    if (!has_neighbours) return;
    rule_below(area);
    neighbour_bars(neighbours, estimate, workspace.document, area);
}

}  // namespace

void part_title(Rect& rect, const Message& title, const Message& aside) {
    Rect row = rect.cut_top(px(heading_row));
    take_left(row, title, heading, 14);
    if (text_size(aside, {13}).x < row.width()) text_in(row, aside, caption);
}

void view_switch(TimingWishes& wishes, Rect& row) {
    const Rect place = row.cut_right(px(switch_width), px(part_gap));
    choose(wishes.speed, segmented, "show", place.inset(0, (place.height() - px(control_height)) / 2),
           {phrase("Data"), phrase("Speed")});
}

void gpu_choice(Hardware& hardware, const Rect& rect) {
    std::vector<model::GpuPtr> gpus = model::known_gpus();
    if (std::ranges::count(gpus, hardware.gpu) == 0) gpus.push_back(hardware.gpu);
    Labels names;
    for (const model::GpuPtr& gpu : gpus) {
        const bool is_taken = std::ranges::count(names, gpu->device.name) > 0;
        names.push_back(is_taken ? fmt::format("{} ({})", gpu->device.name, gpu->id) : gpu->device.name);
    }
    if (const auto choice = dropdown("gpu", rect, names, std::ranges::find(gpus, hardware.gpu) - gpus.begin()))
        hardware.estimate_for(gpus[*choice]);
}

void speed_panel(Workspace& workspace, Session& session, bool has_controls, const Rect& rect) {
    const bool presents = is_presenting();
    const Panel panel("speed", rect, presents ? px(12, 3) : px(side_padding, 12));
    Rect area = panel.rest();
    Rect top = area.cut_top(px(presents ? 50 : 54));
    Rect second = area.cut_top(px(bar_row + 2), px(2));
    if (has_controls && !presents) view_switch(workspace.timing.wishes, top);
    // A step's answer is about one part, at one size.
    has_controls = has_controls && !(presents && workspace.step);
    if (has_controls) {
        choose(workspace.timing.speed_part, dropdown, "speed part",
               second.cut_right(px(part_choice_width), px(part_gap)).inset(0, px(5)),
               {phrase("All parts"), phrase("One SM"), phrase("Roofline")});
    }
    if (has_controls && filling_the_gpu(workspace.document)) {
        choose(workspace.timing.wishes.launch.large, segmented, "speed size",
               second.cut_right(px(size_switch_width), px(part_gap)).inset(0, px(5)),
               {phrase("This size"), phrase("Large size")});
    }

    const std::optional<TimedLaunch> timed = session.fresh_times();
    if (!session.error().empty() && !workspace.editor.is_typing()) {
        sentence(top, capitalised(std::string(split(session.error().str(), '\n')[0])), {20, colour::fault});
        return;
    }
    if (!timed || !timed->timing.estimate) {
        sentence(top, timed ? tr("There is no estimate: {}.", timed->timing.no_estimate) : tr("Estimating…"),
                 {20, colour::muted});
        return;
    }
    sentence(top, headline_of(*timed), {22});
    if (session.shown() != nullptr && session.shown()->has_errors()) {
        sentence(second, tr("This launch has errors, so its time means little. Data shows them."), {15, colour::fault});
    } else {
        const bool is_large = workspace.timing.wishes.launch.large && filling_the_gpu(workspace.document);
        sentence(second,
                 (is_large ? counted(elements_of(timed->spec), "element") + ". " : Message()) + provenance_of(*timed),
                 {15, timed->timing.gpu ? colour::good : colour::amber});
    }
    draw_parts(workspace, session, *timed, area);
}

}  // namespace warplens::ui
