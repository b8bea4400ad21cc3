#include "program/checks/short_grid.h"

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

}  // namespace

void ShortGrids::launched(SourceLine line, const RunResult& result, const std::vector<SharedFootprint>& footprints) {
    const u64 threads = result.bound().launch().threads();
    for (const SharedFootprint& footprint : footprints) {
        const AllocationId id = footprint->allocation;
        const Runs& written = footprint->written;
        if (written.empty() || cleared_.contains(id)) continue;
        const Shape& shape = memory_[id].shape;
        if (const auto known = suspects_.find(id); known != suspects_.end()) {
            if (written != known->second.written) cleared_.insert(id);
        } else if (threads < shape.count && written == Runs{{0, threads * shape.element_bytes()}} &&
                   is_given(result.bound(), shape.count) && is_elementwise(result)) {
            suspects_[id] = {line, log_.step(), threads, shape.count, written};
        } else if (bytes_in(written) < shape.bytes()) {
            cleared_.insert(id);
        }
    }
}

void ShortGrids::finish() {
    std::set<SourceLine> reported;
    for (const auto& [id, suspect] : suspects_) {
        // The host's reads of pinned and managed memory are not seen.
        const bool is_used = memory_.record(id).is_shared() || flow_.fetched_end(id) > suspect.written.back().second;
        if (!is_used || cleared_.contains(id) || log_.is_explained(id) || !reported.insert(suspect.line).second)
            continue;
        log_.add(
            {.kind = FindingKind::short_grid,
             .severity = Severity::warning,
             .line = suspect.line,
             .message = tr("The launch on {} has {} for the {} of {}. From {}[{}] on, they keep their old values.",
                           log_.name_of(suspect.line), counted(suspect.threads, "thread"),
                           counted(suspect.elements, "element"), memory_[id].name, memory_[id].name, suspect.threads),
             .fix = tr("Round the grid up with (n + threads - 1) / threads, or loop with a grid stride."),
             .step = suspect.step},
            id);
    }
}

}  // namespace warplens
