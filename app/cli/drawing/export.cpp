#include "base/files.h"
#include "cli/commands.h"
#include "cli/drawing/slider_sweep.h"
#include "cli/drawing/window_options.h"
#include "cli/pages/pages.h"
#include "formats/exports.h"
#include "session/document_files.h"
#include "ui/panels/steps.h"
#include "ui/windows/offscreen_window.h"

namespace warplens::cli {
namespace {

constexpr EnumNames<StepBy, 3> step_by_names{
    {{StepBy::line, "line"}, {StepBy::access, "access"}, {StepBy::barrier, "barrier"}}};

/// Each frame is a slide, which shows the slider too.
void export_slider_sweep(const Options& options, ui::App& app) {
    ui::Workspace& workspace = app.workspace();
    const std::vector<Document> documents = slider_sweep(options.slider, *app.session().shown());
    Film film(options.output, documents.size());
    workspace.shell.presents = true;
    for (const Document& document : documents) {
        workspace.document = document;
        if (workspace.shows_speed() || workspace.timing.wishes.sweeps) {
            settle(app);
        } else {
            app.await_picture();
        }
        film.add(app.picture(window_size(options).value_or(film.usual_size()), ui::Arrangement::hand_out));
    }
}

/// Whatever needs OpenGL. `kind` is absent for frames.
void export_pictures(const Options& options, std::optional<Output> kind) {
    Pipeline pipeline(options.backend);
    const Document document = checked_document(options, pipeline, false);
    if (kind == Output::page && !ui::has_steps(document))
        throw InputError(tr("only a lesson with steps has a page. For a program's, use exec --html"));
    const std::optional<Dim3> size = window_size(options);
    ui::OffscreenWindow window({1280, 720}, pipeline.launcher().device());
    ui::App app(window, pipeline, document, false);
    apply_view_options(options, app);
    if (kind == Output::page) return write_output(options.output, Output::page, lesson_page(app));
    if (const std::optional<StepBy> by = value_in(step_by_names, options.step_by))
        app.workspace().playback = {.steps_block = true, .step_by = *by};
    settle(app);
    if (app.session().has_only_host_code()) throw InputError(app.session().error());
    if (!options.slider.empty()) return export_slider_sweep(options, app);

    std::optional<ui::Export>& exporting = app.workspace().shell.exporting;
    exporting = {options.output, kind != Output::picture, size};
    while (exporting) app.export_next();
}

}  // namespace

std::optional<Output> exported_kind(const Options& options) {
    constexpr EnumNames<Output, 5> endings{{{Output::picture, ".png"},
                                            {Output::animation, ".gif"},
                                            {Output::page, ".html"},
                                            {Output::scene, ".toml"},
                                            {Output::program, ".cu"}}};
    const std::optional<Output> kind = value_in(endings, extension_of(options.output));
    if (kind == Output::animation) return kind;
    if (options.frames) return std::nullopt;
    if (!options.step_by.empty() || !options.slider.empty())
        throw InputError(tr("--step and --slider make a film. Give -o a .gif file, or add --frames"));
    if (kind) return kind;
    throw InputError(
        tr("-o must name a .png file for the picture, a .gif for its playback, a .html for a lesson's steps, "
           "a .toml for a scene, or a .cu for a program"));
}

int export_command(const Options& options) {
    const std::optional<Output> kind = exported_kind(options);
    if (kind != Output::scene && kind != Output::program) {
        export_pictures(options, kind);
        return exit_clean;
    }
    Pipeline pipeline(BackendChoice::emulator);
    const DocumentResult prepared = pipeline.prepare(document_of(options, pipeline.hardware(options.gpu)));
    if (kind == Output::scene) {
        save_scene(options.output, scene_of(pinned(prepared.document, prepared.resolved)));
    } else {
        write_output(options.output, Output::program, export_program(prepared.bound()));
    }
    return exit_clean;
}

}  // namespace warplens::cli
