#pragma once

#include "program/runtime/observer.h"

namespace warplens {

/// The work that the host has not waited for yet. It tells the observers of work that nothing orders, and of a host
/// that is too early.
class PendingWork {
public:
    using Work = QueuedWork;

    PendingWork(const Streams& streams, const ProgramMemory& memory, ProgramTrace& trace,
                const RuntimeObservers& observers)
        : streams_(streams), memory_(memory), trace_(trace), observers_(observers) {}

    /// It must be the latest of its stream.
    void add(Work work);
    /// Returns whether that was too early.
    bool host_touches(AllocationId id, const HostAccess& access);
    void forget(AllocationId id) {
        work_.erase(id);
        backlogs_.erase(id);
    }
    /// What the host may do to an allocation for now.
    Protection protection_of(AllocationId id);
    /// The bytes that the work uses, in no order. Of very many runs, only the first.
    Runs bytes_in_use(AllocationId id);

private:
    /// Of a long queue, all but the latest work. It is sorted by place, so that new work meets only what lies near it.
    struct Backlog {
        std::multimap<u64, Work> by_first_byte;
        u64 longest_span = 0;
        u64 runs = 0;  ///< Past a limit, further work is left out.
        std::map<u64, Stamp> latest_by_stream;
    };

    void add_to_backlog(Work work);
    /// The work in the backlog that may use these bytes, unless all of it `is_ordered` before their user.
    std::vector<const Work*> backlog_near(AllocationId id, std::pair<u64, u64> bytes,
                                          const std::function<bool(Stamp)>& is_ordered);
    std::vector<Work>& still_pending(AllocationId id);

    const Streams& streams_;
    const ProgramMemory& memory_;
    ProgramTrace& trace_;
    const RuntimeObservers& observers_;
    std::map<AllocationId, std::vector<Work>> work_;
    std::map<AllocationId, Backlog> backlogs_;
};

}  // namespace warplens
