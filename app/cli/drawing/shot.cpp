#include "cli/commands.h"
#include "cli/drawing/window_options.h"
#include "formats/pictures/image_file.h"
#include "ui/windows/offscreen_window.h"

namespace warplens::cli {

int shot_command(const Options& options) {
    Pipeline pipeline(options.backend);
    const Document document = checked_document(options, pipeline, false);
    ui::OffscreenWindow window(window_size(options).value_or(Dim3{1920, 1080}), pipeline.launcher().device());
    ui::App app(window, pipeline, document, false);
    apply_view_options(options, app);
    settle(app);
    save_png(options.output, window.capture());
    const DocumentResult* shown = app.session().shown();
    return shown != nullptr && shown->has_errors() ? exit_finding : exit_clean;
}

}  // namespace warplens::cli
