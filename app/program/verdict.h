#pragma once

#include "program/runtime/program_trace.h"

/// What the terminal, the JSON and the window say of a program's run as a whole.
namespace warplens {

/// What happened.
Message summarise_program(const ProgramTrace& trace);

/// "No problems found." is for a program that has ended with status 0, and was checked in full. Empty where the
/// findings speak for themselves.
Message verdict_on(const ProgramTrace& trace);

/// What was and was not looked at. Empty for a full check that has found an error.
Message scope_of_check(const ProgramTrace& trace);

}  // namespace warplens
