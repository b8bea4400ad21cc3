#include "ui/views/view.h"

#include <algorithm>

namespace warplens::ui {

Message plain_sentence(const DocumentResult& result) {
    return summarise(result);
}

Message pixel_sentence(const DocumentResult& result) {
    return summarise(result, {.counts_pixels = true});
}

std::optional<Shape> main_shape(const RunResult& result) {
    const std::optional<size_t> buffer = main_buffer(result);
    return buffer ? std::optional(result.bound().buffer(*buffer).shape) : std::nullopt;
}

std::optional<Shape> shape_after_run(const RunResult& result) {
    return result.bound().refusal ? std::nullopt : main_shape(result);
}

Footer with_faults(const Frame& frame, Footer footer) {
    const RunResult& result = frame.result;
    if (std::ranges::any_of(result.maps.totals, [](const BufferTotals& totals) { return totals.rewritten > 0; }))
        footer.legend.push_back({Look::rewritten, tr("written more than once")});
    if (find_kind(result.report.findings, FindingKind::unwritten_output) != nullptr)
        footer.legend.push_back({Look::missed, tr("never written")});
    if (find_kind(result.report.findings, FindingKind::out_of_bounds) != nullptr)
        footer.legend.push_back({Look::stray, tr("out of bounds")});
    return footer;
}

}  // namespace warplens::ui
