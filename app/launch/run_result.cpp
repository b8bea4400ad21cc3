#include "launch/run_result.h"

#include "core/finding.h"

namespace warplens {

bool Finding::spoils_values() const {
    return severity == Severity::error && !is_about_results(kind);
}

u64 total_count(const std::vector<Finding>& findings, FindingKind kind) {
    u64 count = 0;
    for (const Finding& finding : findings) count += finding.kind == kind ? finding.count : 0;
    return count;
}

bool has_error(const std::vector<Finding>& findings) {
    return std::ranges::count(findings, Severity::error, &Finding::severity) > 0;
}

const Finding* find_kind(const std::vector<Finding>& findings, FindingKind kind) {
    const auto found = std::ranges::find(findings, kind, &Finding::kind);
    return found == findings.end() ? nullptr : &*found;
}

void store_results(RunResult& result, DeviceMemory& memory) {
    const BoundLaunch& bound = result.bound();
    note_used_elements(bound, result.maps);
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        if (bound.buffers[buffer] < bound.first_allocation || result.maps.totals[buffer].written == 0) continue;
        Allocation& allocation = memory[memory.near(bound.buffer(buffer).address).value()];
        const Shape& shape = bound.buffer(buffer).shape;
        Bytes values = std::move(result.maps.data[map_index(buffer, MapKind::values)]);
        if (shape.bytes() < allocation.shape.bytes()) {  // The launch had only a slice of it.
            const u64 start = bound.buffer(buffer).address - allocation.address;
            const u64 size = shape.element_bytes();
            result.maps.used[buffer].written.for_runs([&](u64 first, u64 end) {
                allocation.write(start + first * size, values.as<u8>().subspan(first * size, (end - first) * size));
            });
            continue;
        }
        if (allocation.is_all_set() || result.maps.totals[buffer].written == shape.count) {
            allocation.set_bytes = nullptr;
            allocation.contents = std::make_shared<Bytes>(std::move(values));
            continue;
        }
        Bytes set = allocation.set_bytes ? Bytes(allocation.set_bytes->as<u8>()) : Bytes(shape.bytes());
        result.maps.used[buffer].written.for_runs([&](u64 first, u64 end) {
            std::memset(set.data() + first * shape.element_bytes(), 1, (end - first) * shape.element_bytes());
        });
        allocation.store(std::move(values), std::move(set));
    }
}

}  // namespace warplens
