#pragma once

#include "program/checks/finding_log.h"

namespace warplens {

/// Data that nothing has set is a fault only once it matters. A warm-up launch may compute with it, and a copy may
/// carry it to the host. So a finding about such data waits here, and is logged when the program depends on it.
class UnsetData final : public RuntimeObserver {
public:
    UnsetData(Host& host, ProgramMemory& memory, FindingLog& log) : host_(host), memory_(memory), log_(log) {}

    // On the device, all that a launch writes after reading unset data is spoilt, until it is overwritten.
    /// Call before a launch's findings are made. With `is_seen` it has an effect beside its results in device memory.
    void begin_launch(const std::vector<SharedFootprint>& footprints, bool is_seen);
    /// The launch reads elements of `input` that nothing has set.
    void add_read(ProgramFinding finding, AllocationId input);
    void end_launch(const std::vector<SharedFootprint>& footprints);
    void copied(const CopyCall& copy) override;

    // On the host, the first touch of the unset elements that a copy brought decides: a read is the fault.
    /// `holes` are addresses of the host's.
    void add_holes(ProgramFinding finding, AllocationId source, Runs holes);
    void copy_will_use(u64 first, u64 end) override { forget_holes(first, end); }
    /// Returns whether the access was to a hole.
    bool host_touches(const HostAccess& access);

private:
    struct Cause {
        ProgramFinding finding;
        AllocationId input = 0;
    };
    /// By the cause's place in `causes_`, so that the earliest is reported first.
    using Causes = std::set<size_t>;
    struct Holes {
        Cause cause;
        Runs runs;
    };

    [[nodiscard]] Causes causes_in(AllocationId id, const Runs& runs);
    void overwrite(AllocationId id, const Runs& runs, const Causes& causes);
    void report(const Causes& causes);
    void forget_holes(u64 first, u64 end);
    [[nodiscard]] bool is_still_unset(const Holes& holes, u64 address);

    Host& host_;
    ProgramMemory& memory_;
    FindingLog& log_;
    std::vector<Cause> causes_;
    std::map<AllocationId, std::map<size_t, Runs>> spoilt_;  ///< The bytes of an allocation that each cause spoilt.
    std::optional<Causes> of_launch_;                        ///< Absent unless the running launch's findings wait.
    std::vector<Holes> holes_;
    std::set<SourceLine> harmless_copies_;  ///< The host has overwritten their holes before.
};

}  // namespace warplens
