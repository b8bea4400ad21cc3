#pragma once

#include "program/checks/unset_data.h"
#include "program/memory/footprint.h"

namespace warplens {

/// Follows data through copies and launches: what never arrives, arrives only in part, or is never fetched.
class DataFlow final : public RuntimeObserver {
public:
    /// A copy or a memset, as one allocation sees it.
    struct Transfer {
        SourceLine line;
        std::string function;
        std::string size_text;  ///< Empty unless the size is one argument of the program's own.
        std::string host_name;  ///< The other end, if that is the host's.
        u64 first = 0;
        u64 end = 0;
        std::optional<size_t> step;
        u64 host_address = 0;       ///< Of the other end.
        bool brings_unset = false;  ///< From the host, if that knows what it has filled.
    };

    DataFlow(Host& host, ProgramMemory& memory, UnsetData& unset, FindingLog& log, const ProgramTrace& trace)
        : host_(host), memory_(memory), unset_(unset), log_(log), trace_(trace) {}

    void copied(const CopyCall& copy) override;
    void launched(const CallSite& site, const std::vector<SharedFootprint>& footprints,
                  const ProgramKernel* printer) override;
    void finished(std::optional<int> exit_status) override;

    /// Reports a kernel's read of unset memory, by its cause in the host code if it has one.
    void report_unset_read(AllocationId id, u64 offset, ProgramFinding read);
    /// An access or a copy needs `wanted_bytes`, more than the allocation has. If that is because its size was given in
    /// elements, this reports so and returns true. `host_address` is the other end of the copy.
    bool explain_overrun(AllocationId id, u64 wanted_bytes, const ProgramFinding& overrun, u64 host_address = 0);
    [[nodiscard]] SourceLine last_filled_at(AllocationId id) const;
    /// One past the last byte that has been copied out of the allocation.
    [[nodiscard]] u64 fetched_end(AllocationId id) const;

private:
    struct History {
        std::optional<Transfer> widest_fill;
        std::optional<Transfer> widest_fetch;
        std::optional<Transfer> overwritten_by;  ///< A copy from the host since the last launch wrote here.
        std::set<SourceLine> unread_from;        ///< The launches whose results lie here.
        SourceLine last_writer;
        u64 element_bytes = 0;
        u64 written_end = 0;
    };
    /// All launches of one line.
    struct Launches {
        u64 count = 0;
        bool is_wanted = false;
        std::optional<size_t> step;
        std::optional<AllocationId> output;
        u64 elements = 0;
        std::optional<std::pair<SourceLine, AllocationId>>
            rereader;  ///< The next launch, if it reads this one's input.
        std::set<AllocationId> inputs;
    };

    void note_read(History& history);
    /// Reports a transfer whose size counts the allocation's elements, if it is one.
    bool report_size_in_elements(AllocationId id, const std::optional<Transfer>& transfer,
                                 std::vector<SourceLine> related = {});
    void report_holes(AllocationId id, const Transfer& transfer, const CopyCall& copy);
    void report_unread(SourceLine line, const Launches& launches);

    Host& host_;
    ProgramMemory& memory_;
    UnsetData& unset_;
    FindingLog& log_;
    const ProgramTrace& trace_;
    std::map<AllocationId, History> histories_;
    std::map<SourceLine, Launches> launches_;
    std::optional<SourceLine> previous_launch_;
};

}  // namespace warplens
