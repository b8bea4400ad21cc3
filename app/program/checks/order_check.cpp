// Finds races between streams, and a host that does not wait.
#include "core/finding.h"
#include "program/checks/check.h"

namespace warplens {
namespace {

class OrderCheck final : public Check {
public:
    using Check::Check;

    void work_unordered(const QueuedWork& earlier, const QueuedWork& later) override {
        const AllocationId id = later.footprint->allocation;
        // A block of the device's heap passes from one launch to another by free and malloc.
        if (log_.is_explained(id) || (memory_.record(id).is_variable && memory_.record(id).in_library)) return;
        const Runs& atomic = earlier.footprint->atomic;
        const Runs atomic_in_both = without(atomic, without(atomic, later.footprint->atomic));
        const auto clash = [&](const QueuedWork& writer, const QueuedWork& other, bool other_writes) {
            if (!writer.footprint->changes_values || (other_writes && !other.footprint->changes_values)) return;
            const auto offset = first_shared(without(writer.footprint->written, atomic_in_both),
                                             other_writes ? other.footprint->written : other.footprint->read);
            if (!offset) return;
            log_.add(
                {.kind = FindingKind::stream_race,
                 .line = later.line,
                 .related = {earlier.line},
                 .message = tr(
                     "{} on {} writes {}, and {} on {} {} it in another stream. Nothing makes one wait for the other.",
                     writer.name, log_.name_of(writer.line), element_name(id, *offset), other.name,
                     log_.name_of(other.line), other_writes ? tr("writes") : tr("reads")),
                 .fix = tr("Put both in one stream, or record an event after the first and give the second's stream "
                           "to cudaStreamWaitEvent.")},
                id);
        };
        clash(earlier, later, false);
        clash(later, earlier, false);
        clash(earlier, later, true);
    }

    void touched_early(const HostAccess& access, const QueuedWork& work, u64 offset) override {
        const AllocationId id = work.footprint->allocation;
        const bool is_written = first_shared({{offset, offset + 1}}, work.footprint->written).has_value();
        log_.add({.kind = FindingKind::early_access,
                  .line = access.line,
                  .related = {work.line},
                  .message = tr("On {} the host {} {}, but it has not waited for {} on {}, which {} it.",
                                log_.name_of(access.line), access.is_write ? tr("writes") : tr("reads"),
                                element_name(id, offset), work.name, log_.name_of(work.line),
                                is_written ? tr("writes") : tr("reads")),
                  .fix = tr("Launches and asynchronous copies return at once. Call cudaDeviceSynchronize() or "
                            "cudaStreamSynchronize() first.")},
                 id);
    }

    void timed_early(const CallSite& site) override {
        log_.add({.kind = FindingKind::early_access,
                  .severity = Severity::warning,
                  .line = site.line,
                  .message = tr(
                      "{} on {} asks for the time of an event that the host has not waited for. On a GPU it may fail "
                      "with cudaErrorNotReady.",
                      site.function, log_.name_of(site.line)),
                  .fix = tr("Call cudaEventSynchronize on the second event first.")});
    }

private:
    [[nodiscard]] std::string element_name(AllocationId id, u64 offset) const {
        const Allocation& allocation = memory_[id];
        return allocation.shape.count == 1
                   ? allocation.name
                   : fmt::format("{}[{}]", allocation.name, offset / allocation.shape.element_bytes());
    }
};

}  // namespace

extern const CheckMaker order_check = make_check<OrderCheck>;

}  // namespace warplens
