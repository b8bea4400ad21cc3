#include "base/files.h"
#include "cli/commands.h"
#include "cli/window_options.h"
#include "formats/exports.h"
#include "session/document_files.h"

namespace warplens::cli {
namespace {

constexpr EnumNames<StepBy, 3> step_by_names{
    {{StepBy::line, "line"}, {StepBy::access, "access"}, {StepBy::barrier, "barrier"}}};

/// The picture, or its playback, drawn in a window that is never shown.
void export_pictures(const Options& options) {
    Pipeline pipeline(options.backend);
    const Document document = checked_document(options, pipeline, false);
    const std::optional<Dim3> size = window_size(options);
    ui::Window window(Dim3{1280, 720}, false);
    ui::App app(window, pipeline, document, false);
    apply_view_options(options, app);
    if (const std::optional<StepBy> by = value_in(step_by_names, options.step_by))
        app.workspace().playback = {.steps_block = true, .step_by = *by};
    settle(app);
    if (app.session().has_only_host_code()) throw InputError(app.session().error());

    std::optional<ui::Export>& exporting = app.workspace().shell.exporting;
    exporting = {options.output, options.frames, size};
    while (exporting) app.export_next();
}

}  // namespace

std::optional<Output> exported_kind(const Options& options) {
    constexpr EnumNames<Output, 3> endings{
        {{Output::picture, ".png"}, {Output::scene, ".toml"}, {Output::program, ".cu"}}};
    if (options.frames) return std::nullopt;
    if (const std::optional<Output> kind = value_in(endings, extension_of(options.output))) return kind;
    throw InputError(
        tr("-o must name a .png file for the picture, a .toml file for a scene, or a .cu file for a program"));
}

int export_command(const Options& options) {
    const Output kind = exported_kind(options).value_or(Output::picture);
    if (kind == Output::picture) {
        export_pictures(options);
        return exit_clean;
    }
    Pipeline pipeline(BackendChoice::emulator);
    const DocumentResult prepared = pipeline.prepare(document_of(options, pipeline.hardware(options.gpu)));
    if (kind == Output::scene) {
        save_scene(options.output, scene_of(pinned(prepared.document, prepared.resolved)));
    } else {
        write_output(options.output, kind, export_program(prepared.bound()));
    }
    return exit_clean;
}

}  // namespace warplens::cli
