#pragma once

#include "engine/engine.h"
#include "scene/lesson.h"

namespace warplens {

/// The buffer that a picture is about: the lesson's output, or else the last one written.
std::optional<size_t> main_buffer(const Outcome& outcome);

/// What happened, in one sentence.
std::string summarise(const Outcome& outcome, ViewKind view);

/// "add<<<3, 8>>>(a, b, c, 21)".
std::string launch_line(const Job& job);

}  // namespace warplens
