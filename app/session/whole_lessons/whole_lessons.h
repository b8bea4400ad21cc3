#pragma once

#include "session/pipeline.h"
#include "timing/recordings.h"

namespace warplens {

/// Work on every variant and step of a lesson.

/// The kinds of finding and of host problem, as a lesson's `expects` names them.
std::set<std::string> kinds_found(const DocumentResult& result);

/// Runs every variant and step of a lesson, and describes each that fails or does not give what it expects.
std::vector<std::string> verify_lesson(Pipeline& pipeline, const LessonPtr& lesson);

/// The day, the month or the year that two dates such as 2026-12-25 share. Throws InputError if they share none.
std::string date_for_both(const std::string& earlier, const std::string& today);

/// Times every sound variant and step of the built-in lessons, and where a lesson has a large size, that and its
/// sweeps. What `earlier` holds of these is kept. `on_progress` hears what is timed next, and what there is so far.
/// Throws InputError when there is no GPU, or another than the earlier one.
Recordings record_lessons(Profiler& profiler, const Recordings& earlier,
                          const std::function<void(const std::string&, const Recordings&)>& on_progress);

}  // namespace warplens
