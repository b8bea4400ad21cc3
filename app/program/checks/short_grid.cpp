// Finds a grid that is too small for an array which already holds values, as in an update in place. The elements that
// it misses are not unset, so they leave no hole. That is a mistake only if no other launch sees to them.
#include "core/finding.h"
#include "program/checks/check.h"
#include "program/memory/array_shapes.h"

namespace warplens {
namespace {

/// No array is read or written in more elements than there are threads, as it would be by a reduction or a loop.
bool is_elementwise(const RunResult& result) {
    const u64 threads = result.bound().launch().threads();
    return std::ranges::all_of(result.maps.used, [&](const auto& used) {
        return used.read.count() <= threads && used.written.count() <= threads;
    });
}

bool is_given(const BoundLaunch& bound, u64 number) {
    return std::ranges::any_of(bound.parameters, [&](const Parameter& it) {
        return !it.is_pointer && it.value && value_of(it, bound.spec.recorded->arguments) == number;
    });
}

class ShortGrids final : public Check {
public:
    using Check::Check;

    void kernel_ran(const KernelRun& run) override {
        const RunResult& result = run.result;
        const u64 threads = result.bound().launch().threads();
        for (const SharedFootprint& footprint : run.footprints) {
            const AllocationId id = footprint->allocation;
            const Runs& written = footprint->written;
            if (written.empty() || cleared_.contains(id)) continue;
            const Shape& shape = memory_[id].shape;
            if (const auto known = suspects_.find(id); known != suspects_.end()) {
                if (written != known->second.written) cleared_.insert(id);
            } else if (threads < shape.count && written == Runs{{0, threads * shape.element_bytes()}} &&
                       is_given(result.bound(), shape.count) && is_elementwise(result)) {
                suspects_[id] = {run.site.line, log_.step(), threads, shape.count, written};
            } else if (bytes_in(written) < shape.bytes()) {
                cleared_.insert(id);
            }
        }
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

    std::map<AllocationId, Suspect> suspects_;
    std::set<AllocationId> cleared_;  ///< Other launches show that these are written in parts on purpose.
};

}  // namespace

extern const CheckMaker short_grid_check = make_check<ShortGrids>;

}  // namespace warplens
