// Finds a grid that is too small for an array which already holds values, as in an update in place. The elements that
// it misses are not unset, so they leave no hole. That is a mistake only if no other launch sees to them.
#include "core/finding.h"
#include "program/checks/check.h"
#include "program/memory/array_shapes.h"

namespace warplens {
namespace {

bool is_given(const ProgramKernel& kernel, const RecordedLaunch& launch, u64 number) {
    return std::ranges::any_of(kernel.code->flat.parameters, [&](const Parameter& it) {
        return !it.is_pointer && it.value && value_of(it, launch.arguments) == number;
    });
}

class ShortGrids final : public Check {
public:
    using Check::Check;

    void kernel_ran(const KernelRun& run) override {
        const LaunchSpec& spec = run.result.bound().spec;
        note(run.site, run.kernel, *spec.recorded, spec.launch.threads(), run.footprints);
    }
    void kernel_repeated(const CallSite& site, const ProgramKernel& kernel, const LaunchOutcome& outcome) override {
        note(site, kernel, *outcome.inputs, outcome.config.threads(), outcome.footprints);
    }

    void finished(std::optional<int> exit_status) override {
        if (!exit_status || context_.trace.has_error()) return;
        std::set<SourceLine> reported;
        for (const auto& [id, suspect] : suspects_) {
            // The host's reads of pinned and managed memory are not seen.
            const bool is_used =
                memory_.record(id).is_shared() || context_.flow.fetched_end(id) > suspect.written.back().second;
            if (!is_used || cleared_.contains(id) || log_.is_explained(id) || !reported.insert(suspect.line).second)
                continue;
            log_.add({.kind = FindingKind::short_grid,
                      .severity = Severity::warning,
                      .line = suspect.line,
                      .message =
                          tr("The launch on {} has {} for the {} of {}. From {}[{}] on, they keep their old values.",
                             log_.name_of(suspect.line), counted(suspect.threads, "thread"),
                             counted(suspect.elements, "element"), memory_[id].name, memory_[id].name, suspect.threads),
                      .fix = tr("Round the grid up with (n + threads - 1) / threads, or loop with a grid stride."),
                      .step = suspect.step},
                     id);
        }
    }

private:
    /// A launch that is told the array's length, and has a thread for each of its first elements only.
    struct Suspect {
        SourceLine line;
        std::optional<size_t> step;
        u64 threads = 0;
        u64 elements = 0;
        Runs written;  ///< In bytes, since a later launch may take the array as another type.
    };

    void note(const CallSite& site, const ProgramKernel& kernel, const RecordedLaunch& launch, u64 threads,
              const std::vector<SharedFootprint>& footprints) {
        // A reduction or a loop would read or write more elements of some array than there are threads.
        const auto is_elementwise = [&](const SharedFootprint& it) {
            return std::max(bytes_in(it->read), bytes_in(it->written)) <=
                   threads * memory_[it->allocation].shape.element_bytes();
        };
        for (const SharedFootprint& footprint : footprints) {
            const AllocationId id = footprint->allocation;
            const Runs& written = footprint->written;
            if (written.empty() || cleared_.contains(id)) continue;
            const Shape& shape = memory_[id].shape;
            if (const auto known = suspects_.find(id); known != suspects_.end()) {
                if (written != known->second.written) cleared_.insert(id);
            } else if (threads < shape.count && written == Runs{{0, threads * shape.element_bytes()}} &&
                       is_given(kernel, launch, shape.count) && std::ranges::all_of(footprints, is_elementwise)) {
                suspects_[id] = {site.line, log_.step(), threads, shape.count, written};
            } else if (bytes_in(written) < shape.bytes()) {
                cleared_.insert(id);
            }
        }
    }

    std::map<AllocationId, Suspect> suspects_;
    std::set<AllocationId> cleared_;  ///< Other launches show that these are written in parts on purpose.
};

}  // namespace

extern const CheckMaker short_grid_check = make_check<ShortGrids>;

}  // namespace warplens
