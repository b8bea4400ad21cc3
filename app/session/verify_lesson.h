#pragma once

#include "session/pipeline.h"

namespace warplens {

/// The kinds of finding and of host problem, as a lesson's `expects` names them.
std::set<std::string> kinds_found(const DocumentResult& result);

/// Runs every variant and step of a lesson, and describes each that fails or does not give what it expects.
std::vector<std::string> verify_lesson(Pipeline& pipeline, const LessonPtr& lesson);

}  // namespace warplens
