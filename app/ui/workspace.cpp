#include "ui/workspace.h"

#include "base/files.h"
#include "core/finding.h"
#include "core/inputs/notation.h"

namespace warplens::ui {

Selection parse_selection(const std::string& text) {
    const auto [array, index] = parse_element(text);
    return {.array = array, .element = index};
}

Selection opening_selection(const Sliders& sliders) {
    return sliders.select.empty() ? Selection{.thread = 0} : parse_selection(sliders.select);
}

void show_speed(TimingPanelState& timing, std::optional<SpeedPart> part) {
    timing.wishes.speed = timing.wishes.launch.large = part.has_value();
    timing.speed_part = part.value_or(SpeedPart::all);
}

void open_document(Workspace& workspace, const Document& document) {
    // `document` may be a part of the workspace, so all is read from it before that is replaced.
    const LessonPtr lesson = document.lesson();
    const bool has_own_selection = document.select != (lesson ? lesson->overrides.select : "");
    Workspace fresh{.document = document,
                    .own = workspace.document.is_users() ? workspace.document : workspace.own,
                    .shell = workspace.shell,
                    .dialog = {.folder = workspace.dialog.folder},
                    .colour = lesson ? lesson->colour : ColourBy::block,
                    .tint_image = lesson && lesson->tints_image,
                    .options = lesson ? lesson->options : ViewOptions{},
                    .selected = opening_selection(document),
                    .reveal_selection = has_own_selection && !requested_view(document).follows_playback,
                    .editor = {.generation = workspace.editor.generation, .is_open = document.is_exercise()},
                    .sliders = lesson ? lesson->sliders : SliderNames{},
                    .tab = document.is_exercise() ? Tab::findings : workspace.tab,
                    .timing = {.shows_details = workspace.timing.shows_details,
                               .pinned = workspace.timing.pinned,
                               .pinned_sweep = workspace.timing.pinned_sweep,
                               .kept = workspace.timing.kept}};
    fresh.shell.exporting.reset();
    if (lesson && lesson->speed) show_speed(fresh.timing, lesson->speed);
    // While presenting, that tab would hide the new picture.
    if (fresh.tab == Tab::device) fresh.tab = Tab::timing;
    workspace = std::move(fresh);
}

void open_as_saved(Workspace& workspace, const Document& document) {
    open_document(workspace, document);
    const ViewSettings& view = document.view;
    workspace.views = OpenViews(view);
    workspace.colour = view.colour;
    workspace.tint_image = view.tint_image;
    workspace.options = view.options;
    if (view.thread) workspace.selected.thread = view.thread;
    if (extension_of(document.file) != ".toml") return;
    workspace.reveal_selection = false;
    workspace.saved_to = document.file;
    workspace.dialog.folder = document.file.parent_path();
}

Document as_seen(const Workspace& workspace) {
    const Selection& selected = workspace.selected;
    Document document = workspace.document;
    document.select = selected.element ? fmt::format("{}:{}", selected.array, *selected.element) : "";
    document.view = {.colour = workspace.colour,
                     .tint_image = workspace.tint_image,
                     .thread = selected.thread,
                     .options = workspace.options};
    document.before_launch = false;
    workspace.views.save(document.view);
    return document;
}

void open_lesson(Workspace& workspace, const LessonPtr& lesson) {
    open_document(workspace, open_variant(lesson, 0, workspace.document.hardware));
}

void choose_variant(Workspace& workspace, size_t variant) {
    const std::string opening = workspace.document.select;
    switch_variant(workspace.document, variant);
    // The step's words, and the evidence that it opened, are about the kernel that is being left.
    if (workspace.step && workspace.tab == Tab::device) workspace.tab = Tab::timing;
    workspace.timing.wishes.launch.against.clear();
    workspace.step.reset();
    workspace.options.view.clear();
    workspace.headline = {};
    workspace.sliders = workspace.document.lesson()->sliders;
    workspace.document.before_launch = false;
    workspace.notice = {};
    workspace.playback.blocks.reset();
    workspace.watching = {};
    if (workspace.document.select != opening) select(workspace, opening_selection(workspace.document));
}

void compare_with_next(Workspace& workspace) {
    if (workspace.document.is_users() || workspace.document.before_launch) return;
    const std::vector<Variant>& variants = workspace.document.lesson()->variants;
    std::string& beside = workspace.options.beside;
    auto next = beside.empty() ? variants.begin() : std::ranges::find(variants, beside, &Variant::id);
    const Variant& open = *workspace.document.variant();
    while (next != variants.end() && (next->id == beside || !next->compares_with(open) || &*next == &open)) ++next;
    beside = next == variants.end() ? "" : next->id;
    if (!beside.empty()) workspace.timing.wishes.speed = false;
    workspace.playback.steps_block = false;
    workspace.playback.blocks.reset();
}

void select(Workspace& workspace, const Selection& selection) {
    workspace.selected = selection;
    workspace.finding.reset();
    workspace.seek_finding = false;
}

void stop_block(Workspace& workspace, const StopRequest& request) {
    workspace.watching.request = request;
    workspace.playback.restart(false);
    workspace.timing.wishes.sweeps = false;
}

void WorkspaceActions::toggle_stop(int line) {
    Watching& watching = workspace_.watching;
    if (watching.request && watching.request->place.line == line) return watching.request.reset();
    stop_block(workspace_, {.place = {line}});
    watching.wants_suggestions = watching.watches.empty();
}

void WorkspaceActions::toggle_watch(const Watchable& watchable) {
    Watching& watching = workspace_.watching;
    const bool was_watched = std::erase(watching.watches, watchable.watch) > 0;
    if (!was_watched || !watching.request) watching.watches.push_back(watchable.watch);
    if (!watching.request) stop_block(workspace_, {.place = {watchable.line}});
}

void WorkspaceActions::select(const Selection& selection) {
    ui::select(workspace_, selection);
    std::optional<GuidedStep>& step = workspace_.step;
    if (!step || step->revealed || !selection.element) return;
    if (workspace_.document.lesson()->steps.at(step->index).guess == GuessKind::element)
        step->guess = fmt::format("{}:{}", selection.array, *selection.element);
}

void WorkspaceActions::go_to(const Finding& finding, const BoundLaunch& bound) {
    // Of a race's two threads, the later one; at a barrier, the one that waits.
    const bool is_barrier = finding.kind == FindingKind::barrier_divergence;
    std::optional<ThreadId> thread;
    if (!finding.culprits.empty()) thread = finding.culprits[is_barrier ? 0 : finding.culprits.size() - 1].thread;
    select({bound.regions[finding.region].name, finding.element, thread});
    workspace_.finding = finding;
    workspace_.seek_finding = thread.has_value();
    workspace_.reveal_selection = true;
    workspace_.playback.restart(thread.has_value());
}

void WorkspaceActions::nudge_number(const std::string& name, i64 by) {
    constexpr i64 full_turn = 360;
    const LessonPtr lesson = workspace_.document.lesson();
    const LessonNumber* number = lesson ? lesson->number_named(name) : nullptr;
    if (number == nullptr) return;

    i64& value = workspace_.document.numbers.at(name);
    value += by;
    if (number->highest - number->lowest == full_turn)
        value -= divide_down(value - number->lowest, full_turn) * full_turn;
    value = std::clamp(value, number->lowest, number->highest);
}

}  // namespace warplens::ui
