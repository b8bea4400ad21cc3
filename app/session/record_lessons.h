#pragma once

#include "timing/recordings.h"

namespace warplens {

/// Times every sound variant and step of the built-in lessons, and where a lesson has a large size, that and its
/// sweeps. `on_progress` hears what is timed next, and what there is so far. Throws InputError when there is no GPU.
Recordings record_lessons(Profiler& profiler,
                          const std::function<void(const std::string&, const Recordings&)>& on_progress);

}  // namespace warplens
