#pragma once

#include "program/checks/check.h"
#include "program/runtime/runtime.h"

namespace warplens {

/// All the checks of one Runtime. They observe it from now on, and add their findings to the trace.
class ProgramChecks {
public:
    ProgramChecks(Runtime& runtime, Host& host, ProgramTrace& trace);

private:
    CheckContext context_;
    std::vector<std::unique_ptr<Check>> checks_;
};

/// The last pass over a program's findings. It drops those that repeat or follow from another, and puts errors first.
void rank_findings(std::vector<ProgramFinding>& findings);

}  // namespace warplens
