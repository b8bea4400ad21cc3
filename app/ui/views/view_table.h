#pragma once

#include "formats/lessons/lesson_file.h"
#include "ui/views/view.h"

namespace warplens::ui {

/// For checking a lesson's `view` key.
std::vector<ViewName> view_names();

/// The view that the document's lesson asks for; without one, the arrays.
const ViewType& requested_view(const Document& document);

/// The one that was `chosen`, or else that one, or for the learner's own kernel the one that suits its pattern.
/// If it does not accept the result, the first of the table that does.
const ViewType& view_for(const DocumentResult& result, std::string_view chosen = "", bool shows_whole_launch = true,
                         ColourBy colour = ColourBy::block);
/// Those that the learner can choose among for their own kernel.
std::vector<const ViewType*> views_accepting(const DocumentResult& result);
/// Throws InputError, listing those, unless `id` is among them.
void require_view(const std::string& id, const DocumentResult& result);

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
