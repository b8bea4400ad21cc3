#include "ui/beside.h"

namespace warplens::ui {

std::optional<Document> Beside::document_for(const Workspace& main) {
    if (main.document.is_users() || main.document.before_launch) return std::nullopt;
    if (main.shows_speed()) return std::nullopt;
    if (main.playback.steps_block || main.watching.request)
        return std::nullopt;  // Stepping needs the code and its controls.
    const std::vector<Variant>& variants = main.document.lesson()->variants;
    const auto variant = std::ranges::find(variants, main.options.beside, &Variant::id);
    if (variant == variants.end() || !variant->compares_with(*main.document.variant())) return std::nullopt;
    return to_compare_with(main.document, variant - variants.begin());
}

bool Beside::update(Document document, const Workspace& main) {
    workspace_.document = std::move(document);
    workspace_.timing.wishes.launch = {.large = main.timing.wishes.launch.large,
                                       .cache = main.timing.wishes.launch.cache};
    return session_.update(workspace_.document, workspace_.timing.wishes);
}

std::optional<Frame> Beside::frame(const Workspace& main, Actions& actions) {
    if (session_.shown() == nullptr || session_.shown()->document.source != workspace_.document.source)
        return std::nullopt;
    workspace_.selected = main.selected;
    workspace_.hovered = main.hovered;
    workspace_.colour = main.colour;
    workspace_.tint_image = main.tint_image;
    workspace_.options = main.options;
    display_.textures().begin_frame();
    return make_frame(workspace_, session_, display_, actions, detail_);
}

}  // namespace warplens::ui
