#include "cli/commands.h"
#include "cli/drawing/window_options.h"
#include "cli/print.h"
#include "platform/process.h"
#include "ui/windows/browser_window.h"
#include "ui/windows/desktop_window.h"

namespace warplens::cli {
namespace {

/// The address stands alone on standard output, for scripts.
void announce(const browser::Server& server) {
    print_to(
        stderr, "{0}\n\n    ssh -N -L {1}:127.0.0.1:{1} {2}\n\n{3}\n\n",
        tr("If your browser is on another machine, first run this in a new terminal there, and leave it running:"),
        server.port(), platform::user_at_host(),
        tr("Then open this address. Keep it to yourself: it lets anyone run programs as you. Ctrl+C ends warplens."));
    print_out("{}\n", server.address());
    std::fflush(stdout);
}

}  // namespace

int window_command(const Options& options) {
    Pipeline pipeline(options.backend);
    const Document document = checked_document(options, pipeline, true);
    std::unique_ptr<ui::Window> window;
    const browser::Server* server = nullptr;
    if (options.in_browser) {
        auto in_browser = std::make_unique<ui::BrowserWindow>(window_size(options).value_or(Dim3{1920, 1080}),
                                                              pipeline.launcher().device(), options.port);
        server = &in_browser->server();
        window = std::move(in_browser);
    } else {
        window = std::make_unique<ui::DesktopWindow>(window_size(options), true);
    }
    ui::App app(*window, pipeline, document, true);
    apply_view_options(options, app);
    if (server != nullptr) announce(*server);
    app.run(options.first_picture_only);
    // The benchmark's clock stops when the process ends, so this skips the tidying up.
    if (options.first_picture_only) std::_Exit(exit_clean);
    return exit_clean;
}

}  // namespace warplens::cli
