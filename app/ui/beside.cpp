#include "ui/beside.h"

namespace warplens::ui {

std::optional<Document> Beside::document_for(const Workspace& main) {
    if (main.document.is_users() || main.document.before_launch || main.document.has_host_script()) return std::nullopt;
    if (main.playback.steps_block) return std::nullopt;  // Stepping needs the code and its controls.
    const std::vector<Variant>& variants = main.document.lesson()->variants;
    const auto variant = std::ranges::find(variants, main.options.beside, &Variant::id);
    if (variant == variants.end() || variant->host) return std::nullopt;

    Document document = main.document;
    document.edited.reset();
    switch_variant(document, variant - variants.begin());
    // A variant with a launch of its own keeps that, but not its size: the two must do the same work.
    document.numbers = main.document.numbers;
    if (!variant->overrides.block && !main.document.variant()->overrides.block) document.block = main.document.block;
    for (const LessonNumber& number : document.lesson()->numbers)
        set_number(document, number, document.numbers.at(number.name));
    document.arguments = main.document.arguments;
    return document;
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
