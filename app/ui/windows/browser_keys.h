#pragma once

#include "browser/input.h"

/// A browser's keys, as ImGui's.
namespace warplens::ui {

void hold_modifiers(browser::Modifiers modifiers);

/// Presses the key, types its letter and lets it go, all at once. The browser sends its own repeats, so a slow link
/// can never make a key seem held.
void strike_key(const browser::Input& input);

}  // namespace warplens::ui
