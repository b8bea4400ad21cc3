#pragma once

#include "program/checks/finding_log.h"

/// Findings for what goes wrong in a program's host code.
namespace warplens {

struct HostAccess {
    SourceLine line;
    u64 address = 0;
    bool is_write = false;
    std::string array;       ///< As the line's text names it, if that is clear.
    SourceLine called_from;  ///< As in CallSite.
    bool in_library = false;
    bool uses_file = false;
    std::vector<CallSite> calls;  ///< Of CUDA's functions, on that line.
    u64 bytes = 1;
};

/// The fix for `cudaMalloc((void**)d, n)` and its kin. Absent for any other call, and for one that is given an address.
std::optional<Message> missing_address_fix(const CallSite& call);

/// Of an access that the processor has refused, with the signal's number. It ends the program.
void report_crash(FindingLog& log, const ProgramMemory& memory, const HostAccess& access, int signal,
                  u64 stack_pointer);

/// Of an access that AddressSanitizer has caught. `kind` is its word for it, and `range` is what lies nearest.
void report_overrun(FindingLog& log, const ProgramMemory& memory, const HostAccess& access, const std::string& kind,
                    const HostRange& range);

/// For memory that is given back by another function than its own. `id` is absent for the host's.
void report_wrong_free(FindingLog& log, const ProgramMemory& memory, const CallSite& site,
                       std::optional<AllocationId> id, u64 address);

void report_leaks(FindingLog& log, const ProgramMemory& memory);

}  // namespace warplens
