#include "program/verdict.h"

#include <csignal>
#include <cstring>

#include "base/text.h"
#include "platform/child.h"

namespace warplens {

Message summarise_program(const ProgramTrace& trace) {
    Message did = tr("The program made {} and printed {}.", counted(trace.launch_count, "launch"),
                     counted(trace.printed_lines, "line"));
    const int status = trace.exit_status.value_or(0);
    if (status == 0) return did;
    // These come from outside, as when a machine's limit on memory or time is reached. A crash has a finding.
    for (const int signal : {SIGKILL, SIGTERM, SIGXCPU, SIGXFSZ}) {
        if (status == platform::signal_status + signal)
            return did + " " + tr("It was ended by signal {} ({}).", signal, strsignal(signal));
    }
    return did + " " + tr("It ended with status {}.", status);
}

Message verdict_on(const ProgramTrace& trace) {
    if (trace.has_error()) return {};
    if (trace.exit_status != 0) return tr("The program failed, and the checks did not find the cause.");
    if (!trace.findings.empty()) return {};
    if (!trace.what_is_unchecked().empty()) return tr("Only a part was checked, and nothing went wrong there.");
    return tr("No problems found.");
}

Message scope_of_check(const ProgramTrace& trace) {
    if (const Message unchecked = trace.what_is_unchecked(); !unchecked.empty())
        return tr("The check is partial: {}.", unchecked);
    if (trace.has_error()) return {};
    if (!trace.comparisons.empty())
        return tr("Checked: its CUDA calls, memory accesses, races and barriers, and the results named above.");
    return trace.launch_count == 0
               ? tr("Checked: its CUDA calls and the host's use of memory. No kernel ran, so none was checked.")
               : tr("Checked: its CUDA calls, memory accesses, races and barriers. Not checked: whether its results "
                    "are right.");
}

}  // namespace warplens
