#include "program/checks/finding_log.h"

#include "core/finding.h"

namespace warplens {

ProgramFinding FindingLog::placed(ProgramFinding finding) const {
    if (!finding.step) finding.step = step();
    const auto& [line, caller] = call_;
    if (caller.line != 0 && finding.step == step() && std::ranges::count(finding.related, caller) == 0 &&
        (finding.line == line || std::ranges::count(finding.related, line) > 0)) {
        finding.related.push_back(caller);
        finding.message +=
            " " + tr("The program came there from {}.",
                     caller.file == finding.line.file ? name_of(caller)
                                                      : tr("line {} of {}", caller.line, trace_.files.at(caller.file)));
    }
    return finding;
}

void FindingLog::add(ProgramFinding finding, std::optional<AllocationId> allocation) {
    constexpr size_t most_findings = 100;
    if (allocation && finding.severity == Severity::error) explain(*allocation);
    if (is_closed_ || known_.size() == most_findings || !known_.emplace(finding.kind, finding.line).second) return;

    if (allocation) finding.array = memory_.array_of(*allocation);
    finding = placed(std::move(finding));
    std::ranges::sort(finding.related);
    finding.related.erase(std::ranges::unique(finding.related).begin(), finding.related.end());
    std::erase_if(finding.related, [&](SourceLine other) { return other.line == 0 || other == finding.line; });
    trace_.findings.push_back(std::move(finding));
}

void FindingLog::add_null_use(ProgramFinding finding) {
    if (null_use_ && known_.contains(*null_use_)) return;
    null_use_ = {finding.kind, finding.line};
    finding.fix =
        tr("Allocate it first, and check that the call succeeds. cudaMalloc takes the pointer's address, and so must a "
           "function that calls it: otherwise only that function's copy is set.");
    add(std::move(finding));
}

void FindingLog::add_use_after_free(const std::string& user, SourceLine line, AllocationId id, SourceLine inside) {
    const SourceLine freed_at = memory_.record(id).freed_at;
    add({.kind = FindingKind::use_after_free,
         .line = line,
         .related = {freed_at, inside},
         .message =
             tr("{} on {} uses {}, which was freed on {}.", user, name_of(line), memory_[id].name, name_of(freed_at)),
         .fix = tr("Free it after its last use.")},
        id);
}

}  // namespace warplens
