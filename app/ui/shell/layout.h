#pragma once

#include "ui/workspace.h"

namespace warplens::ui {

enum class Arrangement : u8 { desk, presenting, picture_only };

/// Places the panels in the window. `frame` is null until there is a picture.
void lay_out(Workspace& workspace, Session& session, const render::Display& display, Frame* frame,
             Arrangement arrangement);

}  // namespace warplens::ui
