#pragma once

#include "ui/widgets/widgets.h"

namespace warplens::ui {

/// One line of news above the picture, which stays until it is dismissed.
struct Notice {
    Message text;
    bool is_error = false;
};

/// Runs `action`, and turns its refusal into the notice.
void attempt(Notice& notice, const std::function<void()>& action);

/// Takes its room from the top of `area`, if there is a notice. Returns whether it has just been dismissed.
bool notice_bar(Notice& notice, Rect& area);

}  // namespace warplens::ui
