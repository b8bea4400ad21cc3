#pragma once

#include "program/checks/finding_log.h"
#include "program/memory/footprint.h"

namespace warplens {

/// Follows data through copies and launches: what never arrives, arrives only in part, or is never fetched.
class DataFlow {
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
    };

    DataFlow(ProgramMemory& memory, FindingLog& log) : memory_(memory), log_(log) {}

    void filled(AllocationId id, const Transfer& transfer);
    /// A hole in `runs` counts if they go to the host.
    void fetched(AllocationId id, const Transfer& transfer, const Runs& runs);
    /// `has_other_purpose` is for a launch that prints, or that a library makes.
    void launched(SourceLine line, const std::vector<SharedFootprint>& footprints, bool has_other_purpose);
    /// The launch takes places from an atomic counter, so it may well fill only the start of what it writes to.
    void note_packing(const std::vector<SharedFootprint>& footprints);
    /// A program that times its launches may well not want their results.
    void note_timing() { is_timed_ = true; }
    /// Nor does it want those of a launch that only warms the GPU up.
    void note_warm_up(SourceLine line) { launches_[line].is_wanted = true; }
    /// Whether nothing has read the allocation since the launch on `line` wrote to it.
    [[nodiscard]] bool is_unread(AllocationId id, SourceLine line) const {
        return histories_.contains(id) && histories_.at(id).unread_from.contains(line);
    }

    /// Reports a kernel's read of unset memory by its cause. False when no cause is known in the host code.
    bool explain_unset_read(AllocationId id, u64 offset, const ProgramFinding& read);
    /// Likewise for an access or a copy that needs `wanted_bytes`, more than the allocation has.
    bool explain_overrun(AllocationId id, u64 wanted_bytes, const ProgramFinding& overrun);
    [[nodiscard]] SourceLine last_filled_at(AllocationId id) const;
    /// One past the last byte that has been copied out of the allocation.
    [[nodiscard]] u64 fetched_end(AllocationId id) const;

    /// Call when the program has ended by itself.
    void finish();

private:
    struct History {
        std::optional<Transfer> widest_fill;
        std::optional<Transfer> widest_fetch;
        std::optional<Transfer> overwritten_by;  ///< A copy from the host since the last launch wrote here.
        std::set<SourceLine> unread_from;        ///< The launches whose results lie here.
        SourceLine last_writer;

        bool is_packed = false;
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
    void report_hole(AllocationId id, const Transfer& transfer, const Runs& runs);
    void report_unread(SourceLine line, const Launches& launches);

    ProgramMemory& memory_;
    FindingLog& log_;
    std::map<AllocationId, History> histories_;
    std::map<SourceLine, Launches> launches_;
    std::optional<SourceLine> previous_launch_;
    bool is_timed_ = false;
};

}  // namespace warplens
