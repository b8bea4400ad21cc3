#include "core/run_result.h"

namespace warplens {

void store_results(const RunResult& result, DeviceMemory& memory) {
    const BoundLaunch& bound = result.bound();
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        if (bound.buffers[buffer] < bound.first_allocation || result.maps.totals[buffer].written == 0) continue;
        Allocation& allocation = memory[bound.buffers[buffer] - bound.first_allocation];
        const Shape& shape = allocation.shape;
        Bytes values(result.maps.values(buffer).as<u8>());
        if (allocation.is_all_set()) {
            allocation.contents = std::make_shared<Bytes>(std::move(values));
            continue;
        }
        Bytes set = allocation.set_bytes ? Bytes(allocation.set_bytes->as<u8>()) : Bytes(shape.bytes());
        for (u64 element = 0; element < shape.count; ++element) {
            if (result.maps.write_record(buffer, element).count > 0)
                std::memset(set.data() + element * shape.element_bytes(), 1, shape.element_bytes());
        }
        allocation.store(std::move(values), std::move(set));
    }
}

}  // namespace warplens
