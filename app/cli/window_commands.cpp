#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/exports.h"
#include "scene/image_file.h"
#include "scene/specs.h"
#include "ui/app.h"
#include "ui/transcript.h"

namespace warplens::cli {
namespace {

std::optional<Dim3> window_size(const std::string& text) {
    if (text.empty()) return std::nullopt;
    const Dim3 size = parse_dimensions(text);
    if (size.z != 1 || std::min(size.x, size.y) < 64 || std::max(size.x, size.y) > 8192) {
        throw InputError(fmt::format("--size {}: give a width and a height from 64 to 8192, as in 1920x1080", text));
    }
    return size;
}

void check_selection(const std::string& select, const Job& job) {
    try {
        const ui::Pick pick = ui::parse_pick(select);
        const Region& buffer = job.buffer(job.require_buffer(pick.array));
        if (static_cast<u64>(pick.element.value_or(0) + margin_before) >= map_length(job, buffer)) {
            throw InputError(fmt::format("{} has {}", buffer.name, counted(buffer.shape.count, "element")));
        }
    } catch (const InputError& error) {
        throw InputError(fmt::format("--select {}: {}", select, error.what()));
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

void open_sweep(const Options& options, ui::State& state) {
    state.lab.shows_sweep = !options.sweep.empty();
    if (state.lab.shows_sweep) state.lab.kind = sweep_of(options);
}

}  // namespace

int window_command(const Options& options) {
    Engine engine(options.backend);
    const SavedScene scene = checked_scene(options, engine, true);
    ui::Window window(window_size(options.size), true);
    ui::App app(window, engine, scene, true);
    open_sweep(options, app.state());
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
    open_sweep(options, app.state());
    app.settle();
    if (!app.session().error().empty()) throw InputError(app.session().error());
    save_png(options.output, window.capture());
    return has_error(app.session().shown()->outcome.findings) ? exit_finding : exit_clean;
}

}  // namespace warplens::cli
