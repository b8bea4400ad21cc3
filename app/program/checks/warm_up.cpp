#include "program/checks/warm_up.h"

namespace warplens {

bool WarmUp::is_replaced(const Suspect& suspect, const std::vector<SharedFootprint>& footprints) const {
    return std::ranges::all_of(suspect.footprints, [&](const SharedFootprint& old) {
        if (old->written.empty()) return true;
        const auto overwrites = [&](const SharedFootprint& it) {
            return it->allocation == old->allocation && it->read.empty() && covers(it->written, old->written);
        };
        // The host's reads of pinned and managed memory are not seen.
        return !memory_.record(old->allocation).is_shared() && flow_.is_unread(old->allocation, suspect.line) &&
               std::ranges::any_of(footprints, overwrites);
    });
}

void WarmUp::before_findings(const void* kernel, const std::vector<SharedFootprint>& footprints, bool is_clean) {
    if (const auto suspect = suspects_.find(kernel); is_clean && suspect != suspects_.end()) {
        if (is_replaced(suspect->second, footprints)) {
            log_.withdraw(suspect->second.additions);
            flow_.note_warm_up(suspect->second.line);
        }
        suspects_.erase(suspect);
    }
    log_.take_additions();
}

void WarmUp::after_findings(const void* kernel, SourceLine line, const std::vector<SharedFootprint>& footprints) {
    FindingLog::Additions additions = log_.take_additions();
    const auto lacks_input = [](const FindingLog::Key& key) { return key.first == "input-not-copied"; };
    if (!additions.findings.empty() && std::ranges::all_of(additions.findings, lacks_input))
        suspects_.try_emplace(kernel, line, footprints, std::move(additions));
}

}  // namespace warplens
