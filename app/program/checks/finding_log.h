#pragma once

#include "program/runtime/observer.h"

namespace warplens {

/// Collects a program's findings, so that one cause gives one.
class FindingLog final : public RuntimeObserver {
public:
    /// A finding's kind and line.
    using Key = std::pair<FindingKind, SourceLine>;

    FindingLog(ProgramTrace& trace, ProgramMemory& memory) : trace_(trace), memory_(memory) {}

    /// It is dropped if its line has one of its kind already. It belongs to the latest step, unless it names one.
    /// What is wrong with `allocation` from now on counts as explained by it.
    void add(ProgramFinding finding, std::optional<AllocationId> allocation = {});
    /// Gives a finding the latest step and its caller now, for one that is added later.
    [[nodiscard]] ProgramFinding placed(ProgramFinding finding) const;
    /// Only the first use of a null pointer is reported: the later ones mostly have its cause.
    void add_null_use(ProgramFinding finding);
    /// `user`, a call or a kernel on `line`, uses what was freed. A kernel does so on its line `inside`.
    void add_use_after_free(const std::string& user, SourceLine line, AllocationId id, SourceLine inside = {});
    /// Findings about `line` then name the line that led to it too, which is often the one at fault.
    void note_call(SourceLine line, SourceLine called_from) { call_ = {line, called_from}; }
    void called(const CallSite& site) override { note_call(site.line, site.called_from); }
    /// After a crash or a fault on the device, all else follows from that.
    void close() { is_closed_ = true; }

    void explain(AllocationId id) { explained_.insert(id); }
    [[nodiscard]] bool is_explained(AllocationId id) const { return explained_.contains(id); }

    [[nodiscard]] Message name_of(SourceLine line) const { return trace_.name_of(line); }
    [[nodiscard]] std::optional<size_t> step() const {
        return trace_.steps.empty() ? std::nullopt : std::optional(trace_.steps.size() - 1);
    }

private:
    ProgramTrace& trace_;
    ProgramMemory& memory_;
    std::set<Key> known_;
    std::set<AllocationId> explained_;
    std::pair<SourceLine, SourceLine> call_;
    std::optional<Key> null_use_;
    bool is_closed_ = false;
};

}  // namespace warplens
