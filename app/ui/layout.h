#pragma once

#include "ui/frame.h"

namespace warplens::ui {

enum class Arrangement : u8 { desk, presenting, picture_only };

/// Places the panels in the window. `frame` is null until there is a picture.
void lay_out(State& state, Session& session, Frame* frame, Arrangement arrangement);

}  // namespace warplens::ui
