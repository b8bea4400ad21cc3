#pragma once

#include "formats/lesson_file.h"
#include "ui/views/view.h"

namespace warplens::ui {

/// For checking a lesson's `view` key.
std::vector<ViewName> view_names();

/// The view that the document's lesson asks for; without one, the arrays.
const ViewType& requested_view(const Document& document);

/// That one if it accepts the result, and otherwise the first of the table that does.
const ViewType& view_for(const DocumentResult& result, bool shows_whole_launch = true);

/// The sentence above the picture, and at the top of a report.
Message sentence_for(const DocumentResult& result);

/// The views that have drawn the open document, each with its own state.
class OpenViews {
public:
    OpenViews() = default;
    /// The first view to draw the document is restored from `saved`.
    explicit OpenViews(const ViewSettings& saved) : saved_(saved) {}

    /// The one that draws this frame.
    View& for_frame(const Frame& frame);
    /// Adds the state of the one that drew last.
    void save(ViewSettings& settings) const;

private:
    std::map<const ViewType*, std::unique_ptr<View>> views_;
    const View* latest_ = nullptr;
    std::optional<ViewSettings> saved_;
};

}  // namespace warplens::ui
