#include "ui/views/view_table.h"

namespace warplens::ui {

// Each is in the file of its name, `hops_view` beside `array_view`.
extern const ViewType array_view, bins_view, camera_view, halo_view, hops_view, image_view, matrix_view, memories_view,
    requests_view, slices_view, sms_view, staging_view, tiles_view, timeline_view, tree_view, warps_view;

namespace {

/// The first five accept every result between them, so the others appear only where they are asked for.
constexpr std::array views{&timeline_view, &memories_view, &image_view,  &matrix_view,   &array_view, &hops_view,
                           &staging_view,  &sms_view,      &warps_view,  &requests_view, &halo_view,  &bins_view,
                           &tree_view,     &slices_view,   &camera_view, &tiles_view};

bool suits(const ViewType& view, const DocumentResult& result) {
    if (result.document.before_launch && !view.shows_inputs) return false;
    return view.shows_program == result.program.has_value() && view.accepts(result);
}

const ViewType& usual_view(const DocumentResult& result) {
    if (result.pattern == Pattern::other) return requested_view(result.document);
    return result.pattern == Pattern::tiles ? tiles_view : tree_view;
}

}  // namespace

std::vector<ViewName> view_names() {
    std::vector<ViewName> names;
    names.reserve(views.size());
    for (const ViewType* view : views) names.push_back({view->id, view->shows_program});
    return names;
}

const ViewType& requested_view(const Document& document) {
    for (const ViewType* view : views) {
        if (!document.is_users() && view->id == document.variant()->view) return *view;
    }
    return array_view;
}

std::vector<const ViewType*> views_accepting(const DocumentResult& result) {
    std::vector<const ViewType*> accepting;
    std::ranges::copy_if(views, std::back_inserter(accepting),
                         [&](const ViewType* view) { return !view->title.empty() && suits(*view, result); });
    return accepting;
}

void require_view(const std::string& id, const DocumentResult& result) {
    if (!result.document.is_users()) throw InputError(tr("--view is for your own kernel: a lesson has its own view"));
    std::vector<std::string> ids;
    for (const ViewType* view : views_accepting(result)) ids.emplace_back(view->id);
    if (std::ranges::count(ids, id) == 0)
        throw InputError(tr("--view {}: the views that suit this launch are {}", id, listed(ids)));
}

const ViewType& view_for(const DocumentResult& result, std::string_view chosen, bool shows_whole_launch,
                         ColourBy colour) {
    const auto own = std::ranges::find(views, chosen, &ViewType::id);
    const bool has_chosen = own != views.end() && (!result.document.is_users() || !(*own)->title.empty());
    const ViewType& requested = has_chosen ? **own : usual_view(result);
    const auto will_do = [&](const ViewType* view) {
        return suits(*view, result) && (shows_whole_launch || !view->needs_whole_launch) &&
               (colour < ColourBy::reads || view->colours_elements || view->shows_program);
    };
    return will_do(&requested) ? requested : **std::ranges::find_if(views, will_do);
}

Message sentence_for(const DocumentResult& result) {
    // A launch keeps its lesson's words, such as "pixel", while a plainer view stands in.
    const ViewType& view = result.program ? view_for(result) : requested_view(result.document);
    return view.sentence(result);
}

View& OpenViews::for_frame(const Frame& frame) {
    const ViewType& type = *frame.view;
    std::unique_ptr<View>& view = views_[&type];
    if (!view) view = type.create();
    // Until the document's own result is in, the one before is still on screen.
    if (saved_ && frame.is_current) {
        view->restore(*saved_);
        saved_.reset();
    }
    latest_ = view.get();
    return *view;
}

void OpenViews::save(ViewSettings& settings) const {
    if (saved_) {
        settings.camera = saved_->camera;
        settings.show_before = saved_->show_before;
    } else if (latest_ != nullptr) {
        latest_->save(settings);
    }
}

}  // namespace warplens::ui
