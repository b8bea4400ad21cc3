#pragma once

#include "session/session.h"

namespace warplens::ui {

/// The state of the Timing tab and the sweep panel.
struct TimingPanelState {
    TimingWishes wishes;
    bool shows_history = false;
    std::optional<TimedLaunch> pinned;
    std::shared_ptr<const Sweep> pinned_sweep;
};

}  // namespace warplens::ui
