#pragma once

#include "ui/widgets/draw.h"

/// With --transcript, the window keeps what it shows in a JSON file: each text and control, with its place.
/// The window tests read it to know where to click and what came of it.
namespace warplens::ui::transcript {

void start(const std::filesystem::path& file);
bool is_on();

void enter_panel(std::string_view name);
void add_text(const Rect& place, std::string_view text, const Style& style);
void add_control(std::string_view id, const Rect& place);

/// Writes the frame's transcript.
void end_frame(bool settled);

}  // namespace warplens::ui::transcript
