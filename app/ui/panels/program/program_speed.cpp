// Where a program's time on the GPU goes, and what would make it quicker.
#include "base/text.h"
#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

void draw_work(Panel& panel, const TimedWork& work, double longest) {
    Rect row = panel.row(30);
    const Rect name = row.cut_left(row.width() * 0.28F, px(12));
    const Rect time = row.cut_right(px(190), px(12));
    fitted_text(name.left(), work.name, {18, colour::text}, name.width());
    Rect bar = row.inset(0, px(5));
    time_bar(bar.cut_left(std::max(px(3), bar.width() * static_cast<float>(work.seconds / longest))), colour::accent,
             !work.is_measured);
    fitted_text(time.left(), fmt::format("{} × {}", grouped(work.count), work.time_text()), value_style(17),
                time.width());
    const Rect below = panel.row(26);
    fitted_text({row.min.x, below.left().y - px(4)}, work.detail, {15, colour::muted}, below.max.x - row.min.x);
}

}  // namespace

void program_speed(const ProgramRun& run, const Rect& rect) {
    Panel panel("program speed", rect, px(0, 4));
    if (run.timed_work.empty()) {
        panel.paragraph(tr("The program gave the GPU no work."), body);
        return;
    }
    const double longest = std::ranges::max(run.timed_work, {}, &TimedWork::seconds).seconds;
    for (const TimedWork& work : run.timed_work) draw_work(panel, work, longest);
    panel.paragraph(tr("Each bar is the sum of its calls. Times are {}.", run.origin_of_times), {15, colour::muted});
    for (const auto& [advice, file, related] : run.advice) {
        panel.gap(12);
        const Message place = advice.line > 0 ? capitalised(run.trace.name_of({file, advice.line})) + ": " : Message();
        panel.paragraph(place + advice.message, {17, colour::amber});
        panel.paragraph(advice.fix, note);
    }
}

}  // namespace warplens::ui
