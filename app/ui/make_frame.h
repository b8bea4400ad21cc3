#pragma once

#include "ui/workspace.h"

namespace warplens::ui {

/// Looks the selection up in the session's result, which must be there, and brings `detail` up to date.
Frame make_frame(Workspace& workspace, Session& session, render::Display& display, Actions& actions,
                 BlockDetail& detail);

}  // namespace warplens::ui
