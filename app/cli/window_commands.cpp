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

/// Input that cannot be used is refused before a window opens.
Setup checked_setup(const Options& options, Engine& engine) {
    Setup setup = setup_of(options, engine);
    const auto prepared = engine.workshop().prepare(scene_of(setup));
    if (!options.select.empty()) {
        try {
            const ui::Pick pick = ui::parse_pick(options.select);
            const Region& buffer = prepared->job.buffer(prepared->job.require_buffer(pick.array));
            const i64 element = pick.element.value_or(0);
            if (static_cast<u64>(element + margin_before) >= map_length(prepared->job, buffer)) {
                throw InputError(fmt::format("{} has {}", buffer.name, counted(buffer.shape.count, "element")));
            }
        } catch (const InputError& error) {
            throw InputError(fmt::format("--select {}: {}", options.select, error.what()));
        }
    }
    if (!options.dumps.empty() || !options.owners.empty()) write_exports(options, engine.draw(prepared->job.scene));
    if (!options.transcript.empty()) ui::transcript::start(options.transcript);
    return setup;
}

}  // namespace

int window_command(const Options& options) {
    Engine engine(options.backend);
    const Setup setup = checked_setup(options, engine);
    ui::Window window(window_size(options.size), true);
    ui::App(window, engine, setup).run();
    return exit_clean;
}

int shot_command(const Options& options) {
    Engine engine(options.backend);
    const Setup setup = checked_setup(options, engine);
    ui::Window window(window_size(options.size).value_or(Dim3{1920, 1080}), true);
    ui::App app(window, engine, setup);
    app.settle();
    if (!app.session().error().empty()) throw InputError(app.session().error());
    save_png(options.output, window.capture());
    return has_error(app.session().shown()->outcome.findings) ? exit_finding : exit_clean;
}

}  // namespace warplens::cli
