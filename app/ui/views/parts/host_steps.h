#pragma once

#include "ui/views/view.h"

/// What the pictures of a host program have in common. The frame's result must have a program.
namespace warplens::ui {

/// How many of its calls the playback has made.
size_t host_steps_done(const Frame& frame);

/// "cudaMemcpy", "twice<<<…>>>".
std::string short_name(const HostCall& call);

/// What the first `done` calls have printed.
void draw_console(const ProgramTrace& run, size_t done, Rect rect);

/// Whether the footer should explain this call: the one under the pointer, or else the one that playback has just made.
bool is_explained(const Frame& frame, bool pointed, size_t index, const Footer& footer);

}  // namespace warplens::ui
