#include "ui/views/view.h"

#include "core/finding.h"

namespace warplens::ui {

Message styled_sentence(const DocumentResult& result, SummaryStyle style) {
    const std::optional<size_t> buffer = result.bound().refusal ? std::nullopt : main_buffer(result);
    const auto& origins = result.resolved.origins;
    const auto origin = buffer ? origins.find(result.bound().buffer(*buffer).name) : origins.end();
    style.has_guessed_size = origin != origins.end() && origin->second == Origin::guess;
    return summarise(result, style);
}

Message plain_sentence(const DocumentResult& result) {
    return styled_sentence(result, {});
}

Message pixel_sentence(const DocumentResult& result) {
    return styled_sentence(result, {.counts_pixels = true});
}

Message brief_sentence(const DocumentResult& result) {
    return styled_sentence(result, {.when_covered = tr("all are written")});
}

Message describe_reads(const DocumentResult& result) {
    u64 reads = 0;
    u64 elements = 0;
    for (size_t buffer = 0; buffer < result.maps.totals.size(); ++buffer) {
        const Region& region = result.bound().buffer(buffer);
        if (region.space != Space::global || result.maps.totals[buffer].reads == 0) continue;
        reads += result.maps.totals[buffer].reads;
        elements += region.shape.count;
    }
    if (reads == 0) return {};
    return tr("The launch makes {} for {} of input: {:.3g} for each.", counted(reads, "global read"),
              counted(elements, "element"), static_cast<double>(reads) / static_cast<double>(elements));
}

bool has_output(const DocumentResult& result) {
    return !result.bound().refusal && main_buffer(result);
}

Shape main_shape(const DocumentResult& result) {
    const std::optional<size_t> buffer = main_buffer(result);
    return buffer ? result.bound().buffer(*buffer).shape : Shape{};
}

Shape shape_after_run(const DocumentResult& result) {
    return result.bound().refusal ? Shape{} : main_shape(result);
}

void add_non_finite(const Frame& frame, Footer& footer) {
    NonFiniteSet non_finite;
    for (const auto& [region, kinds] : frame.result.report.non_finite) non_finite.insert(kinds);
    if (non_finite.has_infinity()) footer.legend.push_back({Look::infinity, tr("infinity")});
    if (non_finite.contains(NonFinite::nan)) footer.legend.push_back({Look::nan, tr("not a number")});
}

Footer with_faults(const Frame& frame, Footer footer) {
    const RunResult& result = frame.result;
    if (frame.colour_by == ColourBy::reads) {
        footer.headline = describe_reads(frame.result);
        footer.legend.clear();
        for (u64 count = 1; const u32 colour : palette::read_counts) {
            footer.legend.push_back({Look::solid, count == 1 ? tr("read once") : Message(grouped(count)), rgb(colour)});
            count *= 4;
        }
    }
    if (const render::Marks* marks = frame.colour_by == ColourBy::value && has_output(frame.result)
                                         ? frame.textures().marks(frame.output())
                                         : nullptr) {
        footer.legend.clear();
        for (const double share : {0.0, 0.5, 1.0}) {
            if (marks->lowest > marks->highest || (share > 0 && marks->lowest == marks->highest)) break;
            footer.legend.push_back({Look::solid,
                                     fmt::format("{:.4g}", std::lerp(marks->lowest, marks->highest, share)),
                                     rgb(palette::of_value(share))});
        }
        footer.caption =
            tr("Each array has its own scale. The legend is that of {}.", frame.buffer(frame.output()).name) + " " +
            footer.caption;
    }
    add_non_finite(frame, footer);
    if (frame.has_rewrites()) footer.legend.push_back({Look::rewritten, tr("written more than once")});
    if (find_kind(result.report.findings, FindingKind::unwritten_output) != nullptr ||
        (has_output(frame.result) && frame.has_holes(frame.output())))
        footer.legend.push_back({Look::missed, tr("never written")});
    if (find_kind(result.report.findings, FindingKind::out_of_bounds) != nullptr)
        footer.legend.push_back({Look::stray, tr("out of bounds")});
    if (result.report.expected_output) footer.legend.push_back({Look::wrong, tr("wrong value")});
    return footer;
}

}  // namespace warplens::ui
