#pragma once

#include "launch/launch_spec.h"
#include "program/reading/launches.h"

namespace warplens {

// What a program's text says. The window asks again at every move of a slider, so the latest answers are kept.

std::shared_ptr<const host::ProgramFacts> facts_of(const Code& code,
                                                   const host::GuessedInputs& inputs = host::awkward_inputs);

/// As `fitting_references` gives them.
std::vector<std::string> references_in(const Code& code);

/// Makes that function or kernel of `code` the launch's reference. Throws InputError.
void set_own_reference(LaunchSpec& spec, const Code& code, const std::string& name);

}  // namespace warplens
