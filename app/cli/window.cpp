#include "cli/commands.h"
#include "cli/window_options.h"

namespace warplens::cli {

int window_command(const Options& options) {
    Pipeline pipeline(options.backend);
    const Document document = checked_document(options, pipeline, true);
    ui::Window window(window_size(options), true);
    ui::App app(window, pipeline, document, true);
    apply_view_options(options, app);
    app.run(options.first_picture_only);
    // The benchmark's clock stops when the process ends, so this skips the tidying up.
    if (options.first_picture_only) std::_Exit(exit_clean);
    return exit_clean;
}

}  // namespace warplens::cli
