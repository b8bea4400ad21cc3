#pragma once

#include "program/checks/data_flow.h"

namespace warplens {

/// What the checks of one Runtime share.
struct CheckContext {
    ProgramTrace& trace;
    Host& host;
    ProgramMemory& memory;
    u64 device_bytes = 0;
    std::stop_token stop;
    FindingLog log{trace, memory};
    UnsetData unset{host, memory, log};
    DataFlow flow{host, memory, unset, log, trace};

    /// Follows `unset.begin_launch`. What comes of a faulty launch, or of faulty data, needs no finding of its own.
    void end_launch(const std::vector<SharedFootprint>& footprints, bool is_faulty) {
        const auto is_spoilt = [&](const SharedFootprint& it) { return log.is_explained(it->allocation); };
        if (is_faulty || std::ranges::any_of(footprints, is_spoilt)) {
            for (const SharedFootprint& footprint : footprints) {
                if (!footprint->written.empty()) log.explain(footprint->allocation);
            }
        }
        unset.end_launch(footprints);
    }
};

/// A check of whole programs. It overrides the events that it needs, and program_checks.cpp lists it.
class Check : public RuntimeObserver {
public:
    explicit Check(CheckContext& context) : context_(context), memory_(context.memory), log_(context.log) {}

protected:
    CheckContext& context_;
    ProgramMemory& memory_;
    FindingLog& log_;
};

template <class ACheck>
std::unique_ptr<Check> make_check(CheckContext& context) {
    return std::make_unique<ACheck>(context);
}

using CheckMaker = std::unique_ptr<Check> (*)(CheckContext&);

Message describe_leak(const std::vector<std::string>& names);

/// The fix for `cudaMalloc((void**)d, n)` and its kin. Absent for any other call, and for one that is given an address.
std::optional<Message> missing_address_fix(const CallSite& call);

}  // namespace warplens
