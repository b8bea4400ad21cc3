#pragma once

#include "formats/lessons/lesson_file.h"

namespace warplens {

/// Each in the order of their file names.
const std::vector<LessonPtr>& built_in_lessons();
const std::vector<LessonPtr>& built_in_exercises();

bool is_built_in(const LessonPtr& lesson);

/// The built-in lessons, the built-in exercises, and then those of the folders that have been added.
const std::vector<LessonPtr>& all_lessons();

/// Loads a lecturer's lessons and exercises, whose kernels lie beside them, in place of any that came from that folder
/// before. Throws InputError and adds none if one has a mistake. For the main thread only.
std::vector<LessonPtr> add_lessons(const std::filesystem::path& folder, const std::vector<ViewName>& views);

/// Throws InputError, listing what there is.
LessonPtr lesson_named(const std::string& id);
LessonPtr exercise_named(const std::string& id);

}  // namespace warplens
