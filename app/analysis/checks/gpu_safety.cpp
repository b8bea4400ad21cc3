#include "analysis/checks/gpu_safety.h"

#include "core/finding.h"

namespace warplens {

Message why_not_guarded(const CheckReport& report) {
    for (const Finding& finding : report.findings) {
        const bool hangs = finding.kind == FindingKind::barrier_divergence || finding.kind == FindingKind::step_limit;
        if (hangs && finding.severity == Severity::error) return tr("its warp-level calls could hang the GPU");
    }
    return {};
}

const Finding* harmful_finding(const CheckReport& report) {
    for (const Finding& finding : report.findings) {
        if ((finding.severity == Severity::error || finding.rests_on_guess) && !is_about_results(finding.kind))
            return &finding;
    }
    return nullptr;
}

Message why_not_unguarded(const CheckReport& report) {
    if (const Finding* finding = harmful_finding(report))
        return tr("timed code runs without guards, so mend this first: {}", id_of(finding->kind));
    if (!report.is_checked) return tr("timed code runs without guards, and {}", tr("it has not been checked"));
    return report.unchecked.empty() ? Message() : tr("timed code runs without guards, and {}", report.unchecked);
}

}  // namespace warplens
