#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/exports.h"
#include "model/language.h"
#include "scene/image_file.h"
#include "scene/specs.h"
#include "ui/app.h"
#include "ui/steps.h"
#include "ui/transcript.h"

namespace warplens::cli {
namespace {

std::optional<Dim3> window_size(const std::string& text) {
    if (text.empty()) return std::nullopt;
    const Dim3 size = parse_dimensions(text);
    if (size.z != 1 || std::min(size.x, size.y) < 64 || std::max(size.x, size.y) > 8192) {
        throw InputError(tr("--size {}: give a width and a height from 64 to 8192, as in 1920x1080", text));
    }
    return size;
}

void check_selection(const std::string& select, const Job& job) {
    try {
        const ui::Pick pick = ui::parse_pick(select);
        const Region& buffer = job.buffer(job.require_buffer(pick.array));
        if (static_cast<u64>(pick.element.value_or(0) + margin_before) >= map_length(job, buffer)) {
            throw InputError(tr("{} has {}", buffer.name, counted(buffer.shape.count, "element")));
        }
    } catch (const InputError& error) {
        throw InputError(tr("--select {}: {}", select, error.what()));
    }
}

/// Input that cannot be used is refused before a window opens. With `may_be_broken`, code that does not compile is
/// let through, to be mended in the editor.
SavedScene checked_scene(const Options& options, Engine& engine, bool may_be_broken) {
    SavedScene scene = scene_of(options, engine);
    if (!options.transcript.empty()) ui::transcript::start(options.transcript);
    try {
        const auto prepared =
            engine.workshop().prepare(make_plan(scene.setup, engine.workshop(), Strictness::strict).scene);
        if (!options.select.empty()) check_selection(options.select, prepared->job);
        if (!options.dumps.empty() || !options.owners.empty()) write_exports(options, engine.draw(prepared->job.scene));
    } catch (const CompileError&) {
        if (!may_be_broken) throw;
    }
    return scene;
}

void apply_view_options(const Options& options, ui::App& app) {
    ui::State& state = app.state();
    const Lesson& lesson = *state.setup.lesson;
    if (!options.preset.empty())
        ui::present_answer(state, &lesson.preset_named(options.preset) - lesson.presets.data());
    if (!options.sweep.empty()) {
        state.lab.shows_sweep = true;
        state.lab.kind = sweep_of(options);
    }
    state.shell.presents = options.presents;
    app.override_preferences([&](Preferences& preferences) {
        if (!options.language.empty()) preferences.language = options.language;
        if (!options.theme.empty()) preferences.light = options.theme == "light";
    });
}

void settle(ui::App& app) {
    app.state().shell.takes_screen = false;
    app.settle();
    if (!app.session().error().empty()) throw InputError(app.session().error());
}

int status_of(const ui::Shown& shown) {
    return has_error(shown.outcome.findings) || (shown.extras.host && !shown.extras.host->problems.empty())
               ? exit_finding
               : exit_clean;
}

}  // namespace

int window_command(const Options& options) {
    Engine engine(options.backend);
    const SavedScene scene = checked_scene(options, engine, true);
    ui::Window window(window_size(options.size), true);
    ui::App app(window, engine, scene, true);
    apply_view_options(options, app);
    app.run(options.first_picture_only);
    // The benchmark's clock stops when the process ends, so this skips the tidying up.
    if (options.first_picture_only) std::_Exit(exit_clean);
    return exit_clean;
}

int shot_command(const Options& options) {
    Engine engine(options.backend);
    const SavedScene scene = checked_scene(options, engine, false);
    ui::Window window(window_size(options.size).value_or(Dim3{1920, 1080}), true);
    ui::App app(window, engine, scene, false);
    apply_view_options(options, app);
    settle(app);
    save_png(options.output, window.capture());
    return status_of(*app.session().shown());
}

int picture_command(const Options& options) {
    Engine engine(options.backend);
    const SavedScene scene = checked_scene(options, engine, false);
    const std::optional<Dim3> size = window_size(options.size);
    ui::Window window(Dim3{1280, 720}, false);
    ui::App app(window, engine, scene, false);
    apply_view_options(options, app);
    if (!options.step_by.empty()) {
        app.state().playback = {.steps_block = true,
                                .step_by = options.step_by == "line"
                                               ? StepBy::line
                                               : (options.step_by == "access" ? StepBy::access : StepBy::barrier)};
    }
    settle(app);
    for (app.state().shell.exporting = {options.output, options.frames, size}; app.state().shell.exporting;)
        app.export_next();
    return exit_clean;
}

}  // namespace warplens::cli
