#pragma once

#include <functional>
#include <string>

namespace warplens::testing {

/// Puts `text` on an X display's clipboard, calls `press_paste`, and returns once a program has fetched it.
void offer_clipboard(const std::string& display_name, const std::string& text,
                     const std::function<void()>& press_paste);

}  // namespace warplens::testing
