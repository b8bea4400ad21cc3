#pragma once

#include "program/runtime/program_trace.h"

namespace warplens {

/// All launches of one kernel, or all copies in one direction. Those that were measured have a row apart.
struct TimedWork {
    Message name;
    u64 count = 0;
    double seconds = 0;  ///< Of them all.
    bool is_measured = false;
    Message detail;  ///< What limits the longest launch, or how much is copied.

    /// The mean time of one.
    [[nodiscard]] std::string time_text() const;
};

/// In the order of their first calls.
std::vector<TimedWork> timed_work(const ProgramTrace& trace);

/// That on the timers comes first. Each kind and line comes once, however often a kernel runs.
std::vector<ProgramAdvice> advice_on(const ProgramTrace& trace);

/// "estimated for an NVIDIA H200", or where they were measured.
Message origin_of_times(const ProgramTrace& trace);
/// Whose times the program's timers and events show.
Message note_on_times(const ProgramTrace& trace);

}  // namespace warplens
