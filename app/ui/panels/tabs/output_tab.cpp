#include "ui/panels/panels.h"

namespace warplens::ui {

void output_tab(const Frame& frame, const Rect& rect) {
    Panel panel("output", rect, px(side_padding, 8));
    const CheckReport& report = frame.result.report;
    if (report.output.empty()) {
        panel.paragraph(
            report.is_complete()
                ? tr("This launch prints nothing. What a kernel prints with printf appears here, thread by thread.")
                : tr("No output so far."),
            note);
        return;
    }
    panel.paragraph(tr("In the emulator's order. A GPU promises none between threads."), caption);
    const std::string last_name = thread_name(frame.launch(), static_cast<ThreadId>(frame.launch().threads() - 1));
    const float tag_width = text_size(last_name, caption).x + px(20);
    for (size_t index = 0; index < report.output.size(); ++index) {
        const PrintedText& printed = report.output[index];
        std::string_view words = printed.text;
        if (words.ends_with('\n')) words.remove_suffix(1);
        const Style style = mono(15);
        Rect row = panel.row(text_size(words, style, panel.rest().width() - tag_width).y / px(1) + 5);
        if (!row.is_visible()) continue;
        const Contact contact = touch(fmt::format("output {}", index), row);
        if (contact.clicked) frame.actions.select({.thread = printed.thread});
        if (contact.hovered || printed.thread == frame.focus.thread) fill(row.inset(-px(8), 0), colour::empty, 4);
        text(row.cut_left(tag_width).min + px(0, 12), thread_name(frame.launch(), printed.thread),
             {15, frame.thread_colour(printed.thread)});
        paragraph(row.min + px(0, 3), row.width(), words, style);
    }
    if (report.output_truncated) panel.paragraph(tr("The rest is over the limit on output."), {15, colour::amber});
}

}  // namespace warplens::ui
