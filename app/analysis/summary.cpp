#include "analysis/summary.h"

#include "core/finding.h"

namespace warplens {
namespace {

Message with_comma(const Message& first, const Message& second) {
    return first + (first.empty() || second.empty() ? "" : ", ") + second;
}

/// The worst thing that the access maps do not show.
Message hidden_fault(const RunResult& result, std::string_view noun) {
    const auto name_in = [&](const Finding* finding) { return result.bound().regions[finding->region].name; };
    if (const u64 count = total_count(result.report.findings, FindingKind::assertion))
        return tr_count(count, "{} thread fails an assertion", "{} threads fail an assertion");
    if (const u64 count = total_count(result.report.findings, FindingKind::out_of_bounds))
        return tr_count(count, "{} access is out of bounds", "{} accesses are out of bounds");
    if (const u64 count = total_count(result.report.findings, FindingKind::misaligned))
        return tr_count(count, "{} access is misaligned", "{} accesses are misaligned");
    if (const Finding* race = find_kind(result.report.findings, FindingKind::race))
        return tr("threads race on {}", name_in(race));
    if (const Finding* read = find_kind(result.report.findings, FindingKind::uninitialized_read)) {
        return !read->element ? tr("an undefined value is used")
                              : tr("{} is read where nothing was stored", name_in(read));
    }
    if (total_count(result.report.findings, FindingKind::barrier_divergence) > 0)
        return tr("some threads miss a barrier");
    if (const Finding* division = find_kind(result.report.findings, FindingKind::division_by_zero))
        return tr("line {} divides by zero", division->line());
    if (const Finding* product = find_kind(result.report.findings, FindingKind::integer_overflow))
        return tr("a product overflows on line {}", product->line());
    if (const Finding* nan = find_kind(result.report.findings, FindingKind::not_a_number))
        return tr("line {} leads to a NaN", nan->line());
    if (const u64 count = total_count(result.report.findings, FindingKind::wrong_result))
        return tr_count(count, "{1} comes out wrong", "{1} come out wrong", counted(count, noun));
    return "";
}

/// The elements that are written twice or never. Empty when there are none.
Message coverage_faults(const RunResult& result, size_t buffer, std::string_view noun, bool has_guessed_size) {
    const u64 rewritten = result.maps.totals[buffer].rewritten;
    const u64 holes = result.bound().buffer(buffer).shape.count - result.maps.totals[buffer].written;
    Message faults;
    if (rewritten > 0)
        faults = tr_count(rewritten, "{1} is written more than once", "{1} are written more than once",
                          counted(rewritten, noun));
    // A reduction's output is shorter than its guess, and the spare end is no fault of the kernel's.
    const u64 written = result.maps.totals[buffer].written;
    if (holes > 0 && written > 0 && has_guessed_size && result.maps.totals[buffer].from_first_hole == holes)
        return with_comma(tr_count(written, "only the first is written", "the first {} are written"), faults);
    if (holes > 0)
        faults =
            with_comma(faults, tr_count(holes, "{1} is never written", "{1} are never written", counted(holes, noun)));
    return faults;
}

/// An input is several times as long as the output, so "4 elements" alone would be taken for the input's length.
bool is_reduced(const BoundLaunch& bound, const Shape& output) {
    return output.columns == 0 && std::ranges::any_of(bound.buffers, [&](u32 region) {
               return bound.regions[region].space == Space::global &&
                      bound.regions[region].shape.count >= 4 * output.count;
           });
}

Message full_coverage(const SummaryStyle& style) {
    if (!style.when_covered.empty()) return style.when_covered;
    return style.counts_pixels ? tr("every pixel has one writer") : tr("every element has one writer");
}

}  // namespace

std::optional<size_t> main_buffer(const RunResult& result) {
    if (const auto named = result.bound().buffer_named(result.bound().spec.output)) return named;
    for (size_t buffer = result.bound().buffers.size(); buffer-- > 0;) {
        if (result.maps.totals[buffer].writes > 0) return buffer;
    }
    return result.bound().buffers.empty() ? std::nullopt : std::optional(result.bound().buffers.size() - 1);
}

Message summarise(const RunResult& result, const SummaryStyle& style) {
    const BoundLaunch& bound = result.bound();
    if (bound.refusal) return tr("Nothing runs: {} ({}).", bound.refusal->reason, bound.refusal_error);
    if (const Finding* loop = find_kind(result.report.findings, FindingKind::step_limit))
        return tr("The launch was stopped in the loop or recursion on line {}.", loop->line());

    if (result.report.is_compared && std::ranges::all_of(result.report.findings, is_about_results, &Finding::kind))
        return result.report.comparison;
    // The sentence is "<subject>: <what became of the output>, <one more remark>."
    const std::string_view noun = style.counts_pixels ? "pixel" : "element";
    Message subject = counted(bound.launch().threads(), "thread");
    Message output;
    bool output_looks_right = false;
    if (const std::optional<size_t> buffer = main_buffer(result)) {
        const Region& region = bound.buffer(*buffer);
        const Message size = counted(region.shape.count, noun);
        const bool needs_name =
            bound.spec.output.empty() || bound.spec.sparse_output || is_reduced(bound, region.shape);
        subject = tr("{} for {}", subject, needs_name ? tr("{} of the array {}", size, region.name) : size);

        if (!bound.spec.sparse_output) output = coverage_faults(result, *buffer, noun, style.has_guessed_size);
        output_looks_right = output.empty();
        if (bound.spec.sparse_output)
            output = tr("they make {}", counted(result.maps.totals[*buffer].writes, "update"));
        if (output.empty()) output = result.maps.has_owners ? full_coverage(style) : tr("all are written");
    }

    Message remark = hidden_fault(result, noun);
    if (!remark.empty() && output_looks_right) return tr("{}: {}, but {}.", subject, output, remark);
    if (remark.empty() && !output.empty() && result.maps.threads_idle > 0)
        remark = tr_count(result.maps.threads_idle, "{} thread is idle", "{} threads are idle");
    const Message news = with_comma(output, remark);
    return news.empty() ? tr("{} ran.", subject) : subject + ": " + news + ".";
}

Message describe_passes(const RunResult& result) {
    const std::optional<size_t> buffer = main_buffer(result);
    if (!buffer || result.maps.totals[*buffer].passes < 2) return {};
    const BufferTotals& totals = result.maps.totals[*buffer];
    const Message most = counted(totals.passes, "element");
    const bool is_even = totals.passes * result.maps.threads_run == totals.writes;
    return is_even ? tr("each thread takes {}", most) : tr("each thread takes up to {}", most);
}

}  // namespace warplens
