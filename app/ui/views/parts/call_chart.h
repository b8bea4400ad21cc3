#pragma once

#include "program/folded_calls.h"
#include "ui/widgets/draw.h"

namespace warplens::ui {

/// A program's calls against its arrays, with the values that each call moves. The calls run from left to right, or
/// downwards where there are only a few arrays and that leaves more room.
class CallChart {
public:
    struct Marks {
        size_t done = 0;  ///< Steps that have run. A loop's calls show their latest round among them.
        std::optional<size_t> chosen;
        const ProgramFinding* finding = nullptr;
        std::optional<size_t> first;  ///< The step at the left edge when it opens, if not all fit.
    };

    /// In which all of the arrays have room.
    static float height_for(const FoldedCalls& folded);
    /// In which all of the calls have.
    static float width_for(const FoldedCalls& folded);
    /// Returns the step under the pointer. `drag` moves a chart that does not fit.
    std::optional<size_t> draw(const ProgramTrace& trace, const FoldedCalls& folded, const Marks& marks,
                               const Rect& rect, ImVec2 drag);

    /// The array whose name, or one of whose boxes, the pointer was on when the chart was last drawn.
    [[nodiscard]] std::optional<u32> pointed_row() const { return pointed_row_; }

private:
    std::optional<u32> pointed_row_;
    ImVec2 scrolled_;
    std::optional<size_t> followed_;
    std::optional<size_t> opened_at_;
};

}  // namespace warplens::ui
