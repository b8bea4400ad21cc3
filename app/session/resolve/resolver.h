#pragma once

#include "program/reading/launches.h"
#include "session/resolve/resolved_launch.h"

namespace warplens {

/// Sizes that every usual tile divides.
constexpr host::GuessedInputs whole_inputs{256, 192, 128, 64};

/// Takes each part of a launch from the first that has it: the document, the program's text, a guess.
/// `inputs` stand for the numbers that the program would read.
ResolvedLaunch resolve_with(const host::GuessedInputs& inputs, const Document& document, Launcher& launcher,
                            Strictness strictness, const std::stop_token& stop);

}  // namespace warplens
