#include "program/verdict.h"

#include <csignal>
#include <cstring>

#include "base/text.h"
#include "platform/child.h"

namespace warplens {

namespace {

u64 library_calls_in(const ProgramTrace& trace) {
    return std::ranges::count(trace.steps, HostCall::Kind::library, [](const HostStep& it) { return it.call.kind; });
}

}  // namespace

Message summarise_program(const ProgramTrace& trace) {
    const Message launches = counted(trace.launch_count, "launch");
    const Message lines = counted(trace.printed_lines, "line");
    const u64 of_libraries = library_calls_in(trace);
    Message did = of_libraries == 0 ? tr("The program made {} and printed {}.", launches, lines)
                                    : tr("The program made {} and {} of cuBLAS or cuRAND, and printed {}.", launches,
                                         counted(of_libraries, "call"), lines);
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
    if (trace.launch_count == 0 && library_calls_in(trace) > 0)
        return tr(
            "Checked: its calls, the extents of their arrays, and the host's use of memory. Not checked: whether its "
            "results are right.");
    return trace.launch_count == 0
               ? tr("Checked: its CUDA calls and the host's use of memory. No kernel ran, so none was checked.")
               : tr("Checked: its CUDA calls, memory accesses, races and barriers. Not checked: whether its results "
                    "are right.");
}

}  // namespace warplens
