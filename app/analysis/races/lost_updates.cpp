#include "analysis/races/lost_updates.h"

#include "core/finding.h"

namespace warplens {

LostUpdates::LostUpdates(const BoundLaunch& bound) : bound_(bound), elements_(bound.regions.size()) {
    for (const u32 index : bound.buffers) {
        const Region& region = bound.regions[index];
        const Shape& shape = region.shape;
        if (!region.may_be_written || !region.is_all_set() || shape.channels != 1 || shape.count > most_elements)
            continue;
        for (u64 element = 0; element < shape.count; ++element) {
            const double start = number_at(shape.type, region.contents->data() + element * shape.element_bytes());
            elements_[index].push_back({start, start});
        }
    }
}

void LostUpdates::block_started(u32 /*block*/) {
    for (std::vector<Element>& elements : elements_) {
        for (Element& element : elements) element.seen.clear();
    }
}

void LostUpdates::accessed(const Access& access) {
    std::vector<Element>& elements = elements_[access.region];
    const Shape& shape = bound_.regions[access.region].shape;
    // Updates that are wider or narrower than an element cannot be followed.
    if (access.bytes != shape.element_bytes() && writes(access.kind)) elements.clear();
    if (elements.empty() || access.bytes != shape.element_bytes()) return;

    for (const u32 lane : Lanes{access.valid()}) {
        Element& element = elements[access.offset[lane] / access.bytes];
        const ThreadId thread = access.at.lane_zero + lane;
        const double value = number_at(shape.type, access.data[lane].data());
        if (access.kind == AccessKind::atomic) {
            if (element.intended) *element.intended += value - element.now;
        } else if (access.kind == AccessKind::write) {
            const auto seen = element.seen.find(thread);
            if (seen == element.seen.end()) element.intended.reset();
            if (element.intended) *element.intended += value - seen->second;
        }
        if (writes(access.kind)) element.now = value;
        if (access.kind != AccessKind::atomic) element.seen[thread] = value;
    }
}

void LostUpdates::add_to(CheckReport& report) {
    for (const Finding& finding : report.findings) {
        const u32 region = finding.region;
        if (finding.kind != FindingKind::race || report.intended_values.contains(region)) continue;
        for (const Element& element : elements_[region]) report.intended_values[region].push_back(element.intended);
    }
}

}  // namespace warplens
