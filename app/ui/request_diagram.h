#pragma once

#include "ui/frame.h"

namespace warplens::ui {

/// A source line, and a kind of traffic on it.
using RequestKey = std::pair<int, Traffic>;

/// Absent unless the step is a global or shared access that happens.
std::optional<RequestKey> request_key(const Job& job, const Step& step);

/// One warp's lanes, over the sectors or the banks that they reach.
void draw_request(const Frame& frame, const Step& step, Rect rect);

}  // namespace warplens::ui
