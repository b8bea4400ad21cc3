// Findings for what goes wrong in a program's host code.
#include "program/checks/check.h"

#include <csignal>

#include "base/text.h"
#include "core/finding.h"

namespace warplens {
namespace {

Message opening(const FindingLog& log, const HostAccess& access) {
    return tr("On {} the host {}", log.name_of(access.line), access.is_write ? tr("writes") : tr("reads"));
}

void report_cuda_memory(FindingLog& log, const ProgramMemory& memory, const HostAccess& access, AllocationId id) {
    const AllocationRecord& record = memory.record(id);
    const std::string& name = memory[id].name;
    ProgramFinding finding{.line = access.line, .related = {record.allocated_at}};
    if (!record.is_shared()) {
        finding.kind = FindingKind::device_pointer_on_host;
        finding.message = tr("{} {}, which is the device's memory. The program crashes.", opening(log, access), name);
        finding.fix = tr(
            "Copy between {} and an array of the host's with cudaMemcpy, or allocate it with cudaMallocManaged.", name);
        if (access.in_library)
            finding.fix =
                tr("Thrust takes a plain pointer for the host's. Pass thrust::device first, or wrap {} in "
                   "thrust::device_ptr.",
                   name);
    } else if (memory[id].is_freed) {
        finding.kind = FindingKind::use_after_free;
        finding.related.push_back(record.freed_at);
        finding.message = tr("{} {}, which was freed on {}.", opening(log, access), name, log.name_of(record.freed_at));
        finding.fix = tr("Free it after its last use.");
    } else {
        finding.kind = FindingKind::host_overrun;
        finding.message =
            tr("{} byte {} of {}, which has {}.", opening(log, access),
               static_cast<i64>(access.address - memory[id].address), name, counted(record.bytes, "byte"));
        finding.fix = tr("Check the index against the array's size, and that the size was given in bytes.");
    }
    log.add(std::move(finding), id);
}

std::string freeing_function(const AllocationRecord& record) {
    if (record.allocated_by == "cudaMallocArray") return "cudaFreeArray";
    if (record.allocated_by == "cudaCreateTextureObject") return "cudaDestroyTextureObject";
    return record.kind == MemoryKind::pinned ? "cudaFreeHost" : "cudaFree";
}

void report_crash(FindingLog& log, const ProgramMemory& memory, const HostAccess& access, int signal,
                  u64 stack_pointer) {
    constexpr u64 near_stack = u64{1} << 16;
    const bool is_access = signal == SIGSEGV || signal == SIGBUS;
    const Message where = log.name_of(access.line);
    ProgramFinding finding{.kind = FindingKind::crash, .line = access.line};
    if (const auto id = memory.near(access.address); id && is_access) {
        report_cuda_memory(log, memory, access, *id);
        return;
    }
    if (is_access && access.address - (stack_pointer - near_stack) < 2 * near_stack) {
        finding.kind = FindingKind::stack_overflow;
        finding.message = tr("The host's stack overflows in the function on {}.", where);
        finding.fix =
            tr("The stack holds only a few megabytes: take large arrays from malloc or std::vector, and check that any "
               "recursion ends.");
    } else if (is_access) {
        finding.message = access.address < near_stack
                              ? tr("{} through a null or unset pointer, and the program crashes.", opening(log, access))
                              : tr("{} the address {:#x}, which it may not, and the program crashes.",
                                   opening(log, access), access.address);
        finding.fix = access.array.empty() ? tr("Check that the pointer is set, and the arithmetic on it.")
                                           : tr("Check that {} has been allocated, and its index.", access.array);
        if (access.array == "argv")
            finding.fix = tr("The program wants arguments: give them after --, and test argc first.");
        for (const CallSite& call : access.calls) {
            if (const std::optional<Message> fix = missing_address_fix(call)) {
                finding.fix = *fix;
                break;
            }
        }
        if (access.uses_file && access.address < near_stack)
            finding.fix =
                tr("fopen returns a null pointer when it cannot open the file: test that, and check the path.");
    } else if (signal == SIGFPE) {
        finding.message = tr("On {} the host divides an integer by zero, and the program crashes.", where);
        finding.fix = tr("Test the divisor first.");
    } else if (signal == SIGILL) {
        finding.message = tr("On {} the host runs off the end of a function, and the program crashes.", where);
        finding.fix = tr("A function that is not void must return a value.");
    } else {
        finding.message = tr("The program aborts on {}.", where);
        finding.fix =
            tr("A failed assert, or an exception that nothing catches, does that. Its message is in the output.");
    }
    log.add(std::move(finding));
}

void report_overrun(FindingLog& log, const ProgramMemory& memory, const HostAccess& access, const std::string& kind,
                    const HostRange& range) {
    if (const auto id = memory.near(access.address)) {
        report_cuda_memory(log, memory, access, *id);
        return;
    }
    const std::string& name = range.name.empty() ? access.array : range.name;
    const Message array = name.empty() ? tr("an array from malloc or new") : Message(name);
    ProgramFinding finding{.kind = FindingKind::host_overrun,
                           .line = access.line,
                           .message = tr("On {} the host misuses its memory: {}.", log.name_of(access.line), kind),
                           .fix = tr("Check that the pointer is set, and the arithmetic on it.")};
    if (kind.find("use-after") != std::string::npos) {
        finding.kind = FindingKind::use_after_free;
        finding.message = tr("{} {}, which no longer exists.", opening(log, access), array);
        finding.fix = tr("Free it after its last use.");
    } else if (kind.ends_with("-free")) {
        finding.kind = FindingKind::wrong_free;
        finding.message = tr("On {} the host frees memory that is free already, or that malloc or new did not give it.",
                             log.name_of(access.line));
        finding.fix = tr("Free each allocation once, with the pointer that it came with.");
    } else if (range.bytes > 0 && kind.find("overlap") == std::string::npos) {
        finding.message = tr("{} byte {} of {}, which has {}.", opening(log, access),
                             static_cast<i64>(access.address - range.start), array, counted(range.bytes, "byte"));
        finding.fix = tr("Check the index against the array's size, and that the size was given in bytes.");
    }
    log.add(std::move(finding));
}

void report_wrong_free(FindingLog& log, const ProgramMemory& memory, const CallSite& site,
                       std::optional<AllocationId> id, u64 address) {
    const Message call = tr("{} on {}", site.function, log.name_of(site.line));
    ProgramFinding finding{.kind = FindingKind::wrong_free,
                           .line = site.line,
                           .fix = tr("Free each allocation once, with the pointer that it came with.")};
    if (!id) {
        finding.message = tr("{} is given {}, which CUDA did not allocate.", call, site.name(0, "?"));
        finding.fix = tr("What malloc gives goes to free, what new gives to delete, and a local array needs neither.");
    } else if (const AllocationRecord& record = memory.record(*id); memory[*id].is_freed) {
        finding.message =
            tr("{} frees {} again: it was freed on {}.", call, memory[*id].name, log.name_of(record.freed_at));
        finding.related = {record.freed_at};
    } else if (address != memory[*id].address || record.is_variable) {
        finding.message =
            tr("{} is given a pointer into {}, and not one that an allocation returned.", call, memory[*id].name);
        finding.related = {record.allocated_at};
    } else {
        finding.message =
            tr("{} is given {}, which CUDA allocated on {}.", call, memory[*id].name, log.name_of(record.allocated_at));
        finding.fix = tr("Free it with {}.", freeing_function(record));
        finding.related = {record.allocated_at};
    }
    log.add(std::move(finding), id);
}

void report_leaks(FindingLog& log, const ProgramMemory& memory) {
    std::vector<std::string> names;
    std::vector<SourceLine> lines;
    std::optional<AllocationId> first;
    for (const AllocationId id : memory.living()) {
        if (memory.record(id).in_library || memory.record(id).is_registered() || log.is_explained(id)) continue;
        if (!first) first = id;
        names.push_back(memory[id].name);
        lines.push_back(memory.record(id).allocated_at);
    }
    if (!first) return;
    log.add({.kind = FindingKind::leak,
             .severity = Severity::warning,
             .line = lines.front(),
             .related = lines,
             .message = describe_leak(names),
             .fix = tr("Free it with {}.", freeing_function(memory.record(*first)))},
            first);
}

class HostCodeCheck final : public Check {
public:
    using Check::Check;

    void freed_wrongly(const CallSite& site, std::optional<AllocationId> id, u64 address) override {
        report_wrong_free(log_, memory_, site, id, address);
    }

    void host_overran(const HostAccess& access, const std::string& kind) override {
        if (kind == "vector-index") return report_vector_index(access);
        // Unset elements that have been freed since are a use after free.
        if (kind.find("-free") == std::string::npos && context_.unset.host_touches(access)) return;
        log_.note_call(access.line, access.called_from);
        report_overrun(log_, memory_, access, kind, context_.host.inspect(access.address, 1));
    }

    void host_crashed(const HostAccess& access, int signal, u64 stack_pointer) override {
        log_.note_call(access.line, access.called_from);
        report_crash(log_, memory_, access, signal, stack_pointer);
        log_.close();
    }

    void host_freed(const CallSite& site, u64 address) override {
        freed_wrongly(site, memory_.near(address), address);
        log_.close();
    }

    void finished(std::optional<int> exit_status) override {
        if (exit_status == 0) report_leaks(log_, memory_);
    }

private:
    /// The standard library aborts next, which needs no finding of its own.
    void report_vector_index(const HostAccess& access) {
        log_.note_call(access.line, access.called_from);
        if (std::ranges::count(context_.trace.findings, FindingKind::reserved_vector, &ProgramFinding::kind) == 0) {
            log_.add({.kind = FindingKind::host_overrun,
                      .line = access.line,
                      .message = tr("On {} the host indexes a std::vector past its size(), and the program aborts.",
                                    log_.name_of(access.line)),
                      .fix = tr("Check the index against size().") + " " +
                             tr("reserve() only sets room aside. Call resize(), which makes the elements.")});
        }
        log_.close();
    }
};

}  // namespace

Message describe_leak(const std::vector<std::string>& names) {
    constexpr size_t most_named = 6;
    const Message all = names.size() > most_named
                            ? tr("{} and {}", joined({names.begin(), names.begin() + most_named}, ", "),
                                 tr("{} more", names.size() - most_named))
                            : listed(names);
    return tr("The program never frees {}. In a loop or a server, such leaks add up until an allocation fails.", all);
}

std::optional<Message> missing_address_fix(const CallSite& call) {
    const std::string target = call.argument(0);
    if (!call.allocates() || target.empty() || target.find('&') != std::string::npos) return std::nullopt;
    return tr("{} sets the pointer, so it takes its address: &{}.", call.function, call.name(0, "pointer"));
}

extern const CheckMaker host_code_check = make_check<HostCodeCheck>;

}  // namespace warplens
