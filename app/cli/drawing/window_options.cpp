#include "cli/drawing/window_options.h"

#include "cli/reports/report.h"
#include "core/inputs/notation.h"
#include "session/program/program_session.h"
#include "ui/panels/steps.h"
#include "ui/views/view_table.h"
#include "ui/widgets/transcript.h"

namespace warplens::cli {
namespace {

void check_selection(const std::string& select, const BoundLaunch& bound) {
    try {
        const ui::Selection selection = ui::parse_selection(select);
        const Region& buffer = bound.buffer(bound.require_buffer(selection.array));
        if (static_cast<u64>(selection.element.value_or(0) + margin_before) >= map_length(bound, buffer))
            throw InputError(tr("{} has {}", buffer.name, counted(buffer.shape.count, "element")));
    } catch (const InputError& error) {
        throw InputError(tr("--select {}: {}", select, error.message));
    }
}

bool asks_about_a_kernel(const Options& options) {
    return !options.kernel.empty() || !options.reference.empty() || !options.arguments.empty() ||
           !options.select.empty() || !options.view.empty() || !options.dumps.empty() || !options.owners.empty();
}

}  // namespace

std::optional<Dim3> window_size(const Options& options) {
    if (options.size.empty()) return std::nullopt;
    const Dim3 size = parse_dimensions(options.size);
    if (size.z != 1 || std::min(size.x, size.y) < 64 || std::max(size.x, size.y) > 8192)
        throw InputError(tr("--size {}: give a width and a height from 64 to 8192, as in 1920x1080", options.size));
    return size;
}

Document checked_document(const Options& options, Pipeline& pipeline, bool may_be_broken) {
    Document document = document_of(options, pipeline.hardware(options.gpu));
    if (!options.transcript.empty()) ui::transcript::start(options.transcript);
    try {
        const DocumentResult prepared = pipeline.prepare(document);
        if (!options.select.empty()) check_selection(options.select, prepared.bound());
        if (!options.view.empty()) ui::require_view(options.view, pipeline.run(document, {.checks = false}));
        if (!options.dumps.empty() || !options.owners.empty())
            write_dumps(options, pipeline.launcher().run(prepared.launch, {.goal = Goal::maps}));
    } catch (const CompileError&) {
        if (!may_be_broken) throw;
    } catch (const NoKernel&) {
        if (!is_whole_program(document) || asks_about_a_kernel(options)) throw;
    } catch (const InputError&) {
        // A whole program can be run even when none of its kernels can be alone.
        if (!may_be_broken || !is_whole_program(document) || asks_about_a_kernel(options)) throw;
    }
    return document;
}

void apply_view_options(const Options& options, ui::App& app) {
    ui::Workspace& workspace = app.workspace();
    if (!options.step.empty()) {
        const Lesson& lesson = *workspace.document.lesson();
        const size_t index = &lesson.step_named(options.step) - lesson.steps.data();
        if (options.asks) {
            ui::ask_question(workspace, index, workspace.document);
        } else {
            ui::present_answer(workspace, index);
        }
    }
    if (!options.view.empty()) workspace.options.view = options.view;
    if (const std::optional<SweepKind> kind = value_in(sweep_names, options.sweep)) {
        workspace.timing.wishes.sweeps = true;
        workspace.timing.wishes.sweep_kind = *kind;
    }
    workspace.timing.wishes.speed |= options.speed;
    workspace.timing.wishes.launch.large |= options.large;
    workspace.shell.presents = options.presents;
    apply_look(options, app);
}

void apply_look(const Options& options, ui::App& app) {
    app.override_preferences([&](Preferences& preferences) {
        if (!options.language.empty()) preferences.language = options.language;
        if (!options.theme.empty()) preferences.light = options.theme == "light";
    });
}

void settle(ui::App& app) {
    app.settle();
    if (!app.session().error().empty() && !app.session().has_only_host_code()) throw InputError(app.session().error());
}

}  // namespace warplens::cli
