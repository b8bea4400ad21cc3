#pragma once

#include "ui/views/view.h"

/// What the pictures of a host program have in common. The frame's result must have a program.
namespace warplens::ui {

/// How many of its calls the playback has made.
size_t host_steps_done(const Frame& frame);

/// Under the headline, which says what went wrong: why it did. It takes the room that it needs from `rect`.
void draw_cause(const Frame& frame, Rect& rect);

/// "cudaMemcpy", "twice<<<…>>>".
std::string short_name(const HostCall& call);

/// What the first `done` calls have printed.
void draw_console(const ProgramTrace& run, size_t done, Rect rect);

/// The call that the footer should explain: the one under the pointer, or else the one that playback has just made.
std::optional<size_t> explained_step(const Frame& frame, std::optional<size_t> pointed);

/// When the host is busy with the first `done` calls, and when the device. Returns the step under the pointer.
/// It is in timeline_view.cpp.
std::optional<size_t> draw_time_chart(const ProgramTrace& run, size_t done, Rect rect);

}  // namespace warplens::ui
