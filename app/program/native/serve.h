#pragma once

#include "program/native/remote_host.h"
#include "program/runtime/runtime.h"

namespace warplens {

/// Answers a program's requests until its channel closes. Throws what the Runtime does, with the call's line.
void serve(RemoteHost& program, Runtime& runtime, const ProgramTrace& trace);

}  // namespace warplens
