#include "ui/widgets/notice.h"

namespace warplens::ui {

void attempt(Notice& notice, const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        notice = {capitalised(error.message) + ".", true};
    }
}

bool notice_bar(Notice& notice, Rect& area) {
    constexpr float button_room = 150;
    constexpr float button_height = 30;
    if (notice.text.empty()) return false;

    const float text_width = area.width() - px(button_room);
    const float height = text_size(notice.text, body, text_width).y + px(18);
    const Panel panel("notice", area.cut_top(height), px(16, 4),
                      dimmed(notice.is_error ? colour::fault : colour::accent, 0.2F));
    area.cut_top(px(10));

    Rect rest = panel.rest();
    paragraph(rest.min + px(0, 5), text_width, notice.text, body);
    const bool dismissed =
        button("dismiss", rest.cut_right(px(button_width)).cut_top(px(button_height)), tr("Dismiss"));
    if (dismissed) notice = {};
    return dismissed;
}

}  // namespace warplens::ui
