#pragma once

#include "backends/launcher.h"

namespace warplens {

// Guesses are tried in the emulator, on the first blocks of the launch and the last.

RunResult try_launch(LaunchSpec spec, Launcher& launcher, const std::stop_token& stop);

/// The elements of a buffer up to the last that the trial touched.
u64 reach_of(const std::string& name, const RunResult& trial);

/// A guessed size that proves far too small is guessed again, and guessed fills change until they cause as few faults
/// as can be.
void refine_guesses(LaunchSpec& spec, const std::set<std::string>& sizes, const std::set<std::string>& fills,
                    Launcher& launcher, const std::stop_token& stop);

}  // namespace warplens
