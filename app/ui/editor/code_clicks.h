#pragma once

#include "ui/views/parts/frame.h"
#include "ui/widgets/syntax.h"

namespace warplens::ui {

/// The clicks in code that is being read: on a line's number to stop there, and on a variable or a condition to watch
/// it.
class CodeClicks {
public:
    /// The frame's picture comes from `source`, and has its `watch`.
    CodeClicks(const Frame& frame, std::string_view source);

    /// Returns whether it has drawn a stop's dot in the place of the number.
    [[nodiscard]] bool margin(int line, const Rect& rect) const;

    /// Call before the row's text is drawn. A wrapped line has several rows, and `skipped` bytes come before `letters`.
    void row(int line, size_t skipped, const std::string& letters, const Rect& rect, const Style& style) const;

private:
    const Frame& frame_;
    std::string_view source_;
    std::vector<std::string_view> lines_;
};

}  // namespace warplens::ui
