#pragma once

#include "engine/engine.h"
#include "scene/lesson.h"

namespace warplens::cli {

/// Both print a checked outcome to standard output, with the times when there are any.
void print_text(const Outcome& outcome, ViewKind view, const Engine& engine, const Timing* timing, const Job& timed);
void print_json(const Outcome& outcome, ViewKind view, const Engine& engine, const Timing* timing, const Job& timed);

}  // namespace warplens::cli
