#include "analysis/checks/map_findings.h"
#include "analysis/index_advice.h"

#include <algorithm>
#include "compiler/kernel_cache.h"
#include "core/finding.h"

namespace warplens {
namespace {

/// What is wrong with the place that a stray access names, and the usual fix.
std::pair<Message, Message> stray_reason(const BoundLaunch& bound, const AccessMaps& maps, const BadAccesses& bad) {
    const Region& region = bound.regions[bad.region];
    if (region.space == Space::nowhere) return {"", tr("Check that the pointer is set, and the arithmetic on it.")};
    if (bad.offset >= 0 && static_cast<u64>(bad.offset) + bad.bytes <= region.shape.bytes()) {
        if (region.space == Space::local)
            return {tr(", but atomics work on global and shared memory only"), tr("Move the variable there.")};
        return {tr(", which a kernel may only read"), tr("Use global memory for what the kernel writes.")};
    }
    if (region.space == Space::local) {
        return {region.frame == 0 ? tr(", which take {}", counted(region.shape.bytes(), "byte"))
                                  : tr(", but {} has {}", region.name, counted(region.shape.count, "element")),
                tr("Check the index against the local array's size.")};
    }
    if (region.is_dynamic) {
        return {tr(", but the launch gives {} room for {}", region.name, counted(region.shape.count, "element")),
                tr("An extern __shared__ array takes its size in bytes from the third value in <<<blocks, threads, "
                   "bytes>>>.")};
    }
    if (bad.offset >= 0 && region.space == Space::global && region.shape.columns > 0) {
        return {tr(", past the end of its {}", counted(region.shape.rows(), "row")),
                advice_on_overrun(bound, maps, bad)};
    }
    if (bad.offset < 0)
        return {tr(", before the start of {}", region.name),
                tr("Test that the index is at least 0: the first thread has no left neighbour.")};
    return {tr(", past the end of its {}", counted(region.shape.count * region.group, "element")),
            region.space == Space::global
                ? advice_on_overrun(bound, maps, bad)
                : tr("Check the index against the array's declared size, and that size against the block's.")};
}

Finding describe(const BoundLaunch& bound, const AccessMaps& maps, const BadAccesses& bad) {
    const Region& region = bound.regions[bad.region];
    const i64 element = element_at(region, bad.offset);
    const Message who = capitalised(thread_name(bound.launch(), bad.thread));
    Message verb = bad.reads == 0 ? tr("writes") : tr("reads");
    if (bad.reads > 0 && bad.writes > 0) verb = tr("accesses");
    Finding finding{.kind = bad.misaligned ? FindingKind::misaligned : FindingKind::out_of_bounds,
                    .count = bad.reads + bad.writes,
                    .culprits = {{bad.thread, bad.line}},
                    .region = bad.region,
                    .element = element};
    if (bad.misaligned) {
        finding.message =
            tr("{} {} {} bytes at {} on line {}, but that address is no multiple of {}. A real GPU stops with "
               "cudaErrorMisalignedAddress.",
               who, verb, bad.bytes, element_name(region, element), bad.line, bad.bytes);
        finding.fix =
            tr("Keep offsets and row lengths to multiples of {} bytes, or access the values one by one.", bad.bytes);
    } else {
        const auto [reason, fix] = stray_reason(bound, maps, bad);
        finding.message = tr("{} {} {} on line {}{}.", who, verb, element_name(region, element), bad.line, reason);
        finding.fix = fix;
    }
    return finding;
}

Finding describe(const BoundLaunch& bound, const Stop& stop) {
    const Message who = capitalised(thread_name(bound.launch(), stop.thread));
    Finding finding{.kind = FindingKind::step_limit, .count = stop.count, .culprits = {{stop.thread, stop.line}}};
    if (stop.cause == StopCause::endless) {
        finding.message = tr("{} never leaves the loop on line {}: all that decides whether it goes on has repeated.",
                             who, stop.line);
        finding.fix =
            tr("Check that something in the loop brings its condition nearer to false. A wait for another block may "
               "never end.");
    } else if (stop.cause == StopCause::step_limit) {
        finding.message = tr("{} did not finish the loop on line {} within {}, so the launch was stopped.", who,
                             stop.line, counted(bound.max_steps, "iteration"));
        finding.fix =
            tr("If it needs longer, raise the limit, as with --max-steps {}. If not, check the loop's condition.",
               16 * bound.max_steps);
    } else if (stop.cause == StopCause::recursion) {
        finding.message = tr("{} is more than {} calls deep in the recursion on line {}.", who,
                             bound.kernel->flat.recursion_depth, stop.line);
        finding.fix = tr("Check the base case, or use a loop: a GPU thread's stack is small.");
        if (bound.spec.recorded) finding.fix += " " + tr("cudaDeviceSetLimit with cudaLimitStackSize makes it larger.");
    } else {
        finding.kind = FindingKind::assertion;
        const Message what = stop.cause == StopCause::trap
                                 ? tr("calls __trap()")
                                 : tr("fails assert({})", stop.detail.empty() ? "..." : stop.detail);
        finding.message = tr("{} {} on line {}. A real GPU ends the whole launch there.", who, what, stop.line);
        finding.fix = tr("Select the thread to see the values that led there.");
    }
    return finding;
}

std::optional<Finding> find_holes(const BoundLaunch& bound, const AccessMaps& maps, size_t buffer) {
    const BufferTotals& totals = maps.totals[buffer];
    const Region& region = bound.buffer(buffer);
    const bool is_output = buffer == bound.buffer_named(bound.spec.output) && !bound.spec.sparse_output;
    const bool is_passed = std::ranges::count(bound.parameters, bound.buffers[buffer], &Parameter::buffer) > 0;
    const bool expected = is_output || (is_passed && !region.contents && !region.is_const);
    const u64 holes = region.shape.count - totals.written;
    if (!expected || holes == 0) return std::nullopt;
    const auto first = static_cast<i64>(region.shape.count - totals.from_first_hole);
    return Finding{.kind = FindingKind::unwritten_output,
                   .count = holes,
                   .message = tr("No thread writes {} of the {} of {}, starting with {}.", grouped(holes),
                                 counted(region.shape.count, "element"), region.name, element_name(region, first)),
                   .fix = advice_on_holes(bound, maps, buffer),
                   .region = bound.buffers[buffer],
                   .element = first};
}

}  // namespace

std::vector<Finding> findings_of(const BoundLaunch& bound, const AccessMaps& maps) {
    if (bound.refusal) {
        // Older versions of CUDA, and so most tutorials, have another error for a wrong grid or block.
        const bool had_other_error =
            has_impossible_shape(bound.launch()) && bound.refusal->error != CudaCode::invalid_configuration;
        return {{.kind = FindingKind::invalid_launch,
                 .message =
                     tr("CUDA refuses this launch: {}. The error is {}{}.", bound.refusal->reason, bound.refusal_error,
                        had_other_error ? tr(" (cudaErrorInvalidConfiguration in older versions)") : ""),
                 .fix = bound.refusal->fix +
                        tr(" A refused launch is silent unless the program calls cudaGetLastError().")}};
    }
    std::vector<BadAccesses> bad_accesses = maps.bad_accesses;
    std::ranges::sort(bad_accesses, {}, [&](const BadAccesses& bad) {
        return std::tuple(bad.misaligned, bad.line, bound.report_order(bad.region));
    });
    std::vector<Finding> findings;
    findings.reserve(bad_accesses.size() + maps.stops.size());
    for (const BadAccesses& bad : bad_accesses) findings.push_back(describe(bound, maps, bad));
    for (const Stop& stop : maps.stops) findings.push_back(describe(bound, stop));
    // In a whole program, a hole matters only if something reads it later.
    if (!maps.stops.empty() || bound.spec.recorded) return findings;
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        if (const auto holes = find_holes(bound, maps, buffer)) findings.push_back(*holes);
    }
    return findings;
}

}  // namespace warplens
