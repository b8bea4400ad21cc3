#pragma once

#include "backends/launcher.h"
#include "program/runtime/program_trace.h"

namespace warplens {

/// What came of checking every block of the launches that a program's run only sampled.
struct FullCheck {
    std::vector<u32> launches;
    std::vector<ProgramFinding> findings;

    void add_to(ProgramTrace& trace) const;
};

/// Whether some sampled launch was kept, and the program has no error yet, whose effects would only be found again.
bool awaits_full_check(const ProgramTrace& trace);

/// Runs no host code. It ends at the first launch with an error, or when it is asked to stop.
FullCheck check_in_full(Launcher& launcher, const std::vector<ProgramLaunch>& launches, std::optional<u64> max_steps,
                        const std::stop_token& stop);

}  // namespace warplens
