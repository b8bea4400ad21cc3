#pragma once

#include "program/checks/data_flow.h"

namespace warplens {

/// Programs that time a kernel often launch it once before its input is there, and never use what comes out. That is
/// no mistake, but it shows only when the kernel is launched again, so the finding about it is taken back then.
class WarmUp {
public:
    WarmUp(ProgramMemory& memory, DataFlow& flow, FindingLog& log) : memory_(memory), flow_(flow), log_(log) {}

    /// Call before a launch's findings are logged.
    void before_findings(const void* kernel, const std::vector<SharedFootprint>& footprints, bool is_clean);
    /// Call after them.
    void after_findings(const void* kernel, SourceLine line, const std::vector<SharedFootprint>& footprints);

private:
    /// A launch whose only fault is that its input was not there.
    struct Suspect {
        SourceLine line;
        std::vector<SharedFootprint> footprints;
        FindingLog::Additions additions;
    };

    [[nodiscard]] bool is_replaced(const Suspect& suspect, const std::vector<SharedFootprint>& footprints) const;

    ProgramMemory& memory_;
    DataFlow& flow_;
    FindingLog& log_;
    std::map<const void*, Suspect> suspects_;
};

}  // namespace warplens
