// Adds up a buffer's owner maps on the GPU, so that only a few numbers travel to the host.
#include "support/records.h"

using namespace warplens;
using u64 = unsigned long long;

namespace {

__device__ void add_to(u64& total, u64 part) {
    for (int distance = 16; distance > 0; distance /= 2) part += __shfl_down_sync(0xFFFFFFFF, part, distance);
    if (threadIdx.x % 32 == 0 && part != 0) atomicAdd(&total, part);
}

__device__ void raise_to(u64& highest, u64 part) {
    for (int distance = 16; distance > 0; distance /= 2) part = max(part, __shfl_down_sync(0xFFFFFFFF, part, distance));
    if (threadIdx.x % 32 == 0 && part != 0) atomicMax(&highest, part);
}

}  // namespace

/// `totals` starts as zeros.
extern "C" __global__ void add_up(WriteRecord* writes, const ReadRecord* reads, u64 length, u64 count,
                                  unsigned stores_an_element, BufferTotals* totals) {
    BufferTotals own{};
    for (u64 index = blockIdx.x * blockDim.x + threadIdx.x; index < length; index += gridDim.x * blockDim.x) {
        if (stores_an_element > 1) {
            const unsigned stores = writes[index].count;
            count_whole_elements(writes[index], stores_an_element);
            if (index - margin_before < count) own.writes += stores - writes[index].count;
        }
        add_record(own, writes[index], reads[index], index, count);
    }
    add_to(totals->written, own.written);
    add_to(totals->rewritten, own.rewritten);
    add_to(totals->reads, own.reads);
    add_to(totals->writes, own.writes);
    raise_to(totals->passes, own.passes);
    raise_to(totals->from_first_hole, own.from_first_hole);
    raise_to(totals->strays_before, own.strays_before);
    raise_to(totals->strays_after, own.strays_after);
}
