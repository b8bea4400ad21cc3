#pragma once

#include "backends/launcher.h"
#include "course/lesson.h"

namespace warplens {

/// Writes an exercise into `folder` for learners: its starting code, and the values that its reference kernel gives,
/// in place of that kernel. Returns the id that it has there. Throws InputError, and replaces no file.
std::string hand_out(Launcher& launcher, const LessonPtr& exercise, const std::filesystem::path& folder);

}  // namespace warplens
