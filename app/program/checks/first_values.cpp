// Finds an array that the host sets for a kernel in vain: to floats by a memset, or where no kernel can reach it.
#include "core/finding.h"
#include "program/checks/check.h"

namespace warplens {
namespace {

class FirstValues final : public Check {
public:
    using Check::Check;

    void copied(const CopyCall& copy) override {
        if (copy.to.allocation) fills_[*copy.to.allocation] = {copy.site, copy.value, launches_, log_.step()};
        if (!copy.from || !copy.from->allocation || !fills_.contains(*copy.from->allocation)) return;
        const Fill& fill = fills_.at(*copy.from->allocation);
        if (fill.launches < launches_ && copy.to.is_on_host)
            read_backs_.try_emplace(*copy.from->allocation, ReadBack{fill, latest_launch_, copy.site.line});
    }

    void kernel_ran(const KernelRun& run) override { note_reach(run.result.bound().spec.recorded->allocations); }
    void kernel_repeated(const CallSite& /*site*/, const ProgramKernel& /*kernel*/,
                         const LaunchOutcome& outcome) override {
        note_reach(outcome.inputs->allocations);
    }
    void launch_refused(const CallSite& /*site*/, const LaunchRefusal& /*refusal*/,
                        const std::vector<Allocation>& given) override {
        note_reach(given);
    }

    void launched(const CallSite& site, const std::vector<SharedFootprint>& footprints,
                  const ProgramKernel* /*printer*/) override {
        ++launches_;
        latest_launch_ = site.line;
        for (const SharedFootprint& footprint : footprints) {
            reached_.insert(footprint->allocation);
            const auto fill = fills_.extract(footprint->allocation);
            if (fill && !footprint->read.empty()) check_memset(footprint->allocation, fill.mapped(), site.line);
        }
    }

    void finished(std::optional<int> exit_status) override {
        constexpr u64 largest_counter = 16;
        // A benchmark needs only some data, and does not mind which.
        for (ProgramFinding& finding : odd_memsets_) {
            if (!context_.trace.is_timed) log_.add(std::move(finding));
        }
        for (const auto& [id, read] : read_backs_) {
            const AllocationRecord& record = memory_.record(id);
            if (!exit_status || reached_.contains(id) || record.bytes > largest_counter || record.is_variable ||
                record.in_library || log_.is_explained(id))
                continue;
            log_.add({.kind = FindingKind::unreached_counter,
                      .severity = Severity::warning,
                      .line = read.line,
                      .related = {read.fill.site.line, read.launch, record.allocated_at},
                      .message = tr(
                          "{} is set on {} and read back on {}, but no kernel is given it, so it cannot have changed.",
                          memory_[id].name, log_.name_of(read.fill.site.line), log_.name_of(read.line)),
                      .fix = tr("Pass {} to the kernel on {}, and update it there.", memory_[id].name,
                                log_.name_of(read.launch))},
                     id);
        }
    }

private:
    struct Fill {
        CallSite site;
        int memset_value = 0;
        u64 launches = 0;  ///< Before it.
        std::optional<size_t> step;
    };
    struct ReadBack {
        Fill fill;
        SourceLine launch;
        SourceLine line;
    };

    void note_reach(const std::vector<Allocation>& allocations) {
        for (const Allocation& allocation : allocations) reached_.insert(memory_.near(allocation.address).value());
    }

    void check_memset(AllocationId id, const Fill& fill, SourceLine launch) {
        constexpr size_t most_kept = 16;
        const Scalar type = memory_[id].shape.type;
        const int value = fill.memset_value;
        // These bytes are the usual ways to get 0, a NaN and a huge number.
        const bool is_meant = value == 0 || value == -1 || value == 0xFF || value == 0x7F;
        if (!is_float(type) || is_meant || odd_memsets_.size() == most_kept) return;
        const u64 bits = static_cast<u8>(value) * (~u64{0} / 0xFF) >> (64 - 8 * size_of(type));
        odd_memsets_.push_back(
            {.kind = FindingKind::memset_value,
             .severity = Severity::warning,
             .line = fill.site.line,
             .related = {launch},
             .message = tr("{} on {} sets each byte of {}, so its elements are {}, and not {}.", fill.site.function,
                           log_.name_of(fill.site.line), memory_[id].name, format_value(type, bits), value),
             .fix = tr(
                 "A memset can only clear floats. Fill an array of the host's and copy it, or fill them in a kernel."),
             .step = fill.step});
    }

    std::map<AllocationId, Fill> fills_;  ///< The latest of each array, until a launch uses it.
    std::map<AllocationId, ReadBack> read_backs_;
    std::set<AllocationId> reached_;
    std::vector<ProgramFinding> odd_memsets_;
    SourceLine latest_launch_;
    u64 launches_ = 0;
};

}  // namespace

extern const CheckMaker first_values_check = make_check<FirstValues>;

}  // namespace warplens
