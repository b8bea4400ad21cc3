#include "model/result.h"

#include <algorithm>

namespace warplens {

u64 map_length(const Job& job, const Region& buffer) {
    constexpr u64 widest_margin = u64{1} << 16;
    const u64 count = buffer.shape.count;
    const u64 threads = job.refusal ? 0 : job.launch().threads();
    return margin_before + count + margin_before + std::min(threads > count ? threads - count : 0, widest_margin);
}

std::vector<u64> plane_sizes(const Job& job) {
    std::vector<u64> sizes;
    for (const u32 index : job.buffers) {
        const Region& buffer = job.regions[index];
        const u64 length = map_length(job, buffer);
        sizes.insert(sizes.end(), {buffer.shape.bytes(), length * sizeof(WriteRecord), length * sizeof(ReadRecord)});
    }
    sizes.push_back(job.thread_map.count() * sizeof(ThreadRecord));
    return sizes;
}

void add_bad_accesses(Picture& picture, const BadAccesses& more) {
    const auto known = std::ranges::find_if(picture.bad_accesses, [&](const BadAccesses& bad) {
        return bad.misaligned == more.misaligned && bad.region == more.region && bad.line == more.line;
    });
    if (known == picture.bad_accesses.end()) {
        picture.bad_accesses.push_back(more);
        return;
    }
    known->reads += more.reads;
    known->writes += more.writes;
    if (std::pair(more.thread, more.offset) >= std::pair(known->thread, known->offset)) return;
    known->thread = more.thread;
    known->offset = more.offset;
    known->bytes = more.bytes;
}

void add_stop(Picture& picture, const Stop& more) {
    const auto known = std::ranges::find_if(
        picture.stops, [&](const Stop& stop) { return stop.cause == more.cause && stop.line == more.line; });
    if (known == picture.stops.end()) {
        picture.stops.push_back(more);
    } else {
        known->count += more.count;
        known->thread = std::min(known->thread, more.thread);
    }
}

}  // namespace warplens
