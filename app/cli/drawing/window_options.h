#pragma once

#include "cli/options.h"
#include "ui/shell/app.h"

/// What the commands that open a window have in common. Each throws InputError.
namespace warplens::cli {

std::optional<Dim3> window_size(const Options& options);

/// Input that cannot be used is refused before a window opens. With `may_be_broken`, code that does not compile is let
/// through, to be mended in the editor.
Document checked_document(const Options& options, Pipeline& pipeline, bool may_be_broken);

/// The language and the theme.
void apply_look(const Options& options, ui::App& app);
/// Those, and what is shown.
void apply_view_options(const Options& options, ui::App& app);

/// Waits for the picture, the check and the times.
void settle(ui::App& app);

}  // namespace warplens::cli
