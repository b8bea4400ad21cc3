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

    std::optional<ui::Export>& exporting = app.workspace().shell.exporting;
    exporting = {options.output, options.frames, size};
    while (exporting) app.export_next();
}

void export_text(const Options& options) {
    Pipeline pipeline(BackendChoice::emulator);
    const DocumentResult prepared = pipeline.prepare(document_of(options, pipeline.hardware()));
    const std::filesystem::path file(options.output);
    std::error_code ignored;
    const auto is_source = [&] {
        const std::filesystem::path& source = prepared.document.file;
        return std::filesystem::equivalent(file, source, ignored) ||
               std::ranges::any_of(prepared.resolved.spec.code.headers, [&](const auto& header) {
                   return std::filesystem::equivalent(file, source.parent_path() / header.first, ignored);
               });
    };
    if (file.extension() == ".toml") {
        save_scene(file, scene_of(pinned(prepared.document, prepared.resolved)));
    } else if (file.extension() == ".cu" && !is_source()) {
        if (holds_other_code(file))
            throw InputError(
                tr("{} holds code that is no export. Name another file, or delete it first", file.string()));
        write_file(file, export_program(prepared.bound()));
    } else {
        throw InputError(
            tr("-o must name a .png file for the picture, a .toml file for a scene, or a .cu file other than the "
               "source for a program"));
    }
}

}  // namespace

int export_command(const Options& options) {
    if (options.exports_text) {
        export_text(options);
    } else {
        export_pictures(options);
    }
    return exit_clean;
}

}  // namespace warplens::cli
