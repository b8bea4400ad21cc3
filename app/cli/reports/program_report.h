#pragma once

#include "program/runtime/program_trace.h"

/// The reports of `exec`.
namespace warplens::cli {

/// "main.cu:12".
std::string place_of(const ProgramTrace& trace, SourceLine line);

std::string program_text(const ProgramTrace& trace);
std::string program_json(const ProgramTrace& trace, bool on_gpu);

}  // namespace warplens::cli
