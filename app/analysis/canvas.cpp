#include "analysis/canvas.h"

namespace warplens {

Canvas::Canvas(const Job& job, bool screened) : job_(job), screened_(screened) {
    for (const u64 size : plane_sizes(job)) {
        const bool holds_values =
            picture_.planes.size() < thread_plane(job) && picture_.planes.size() % planes_per_buffer == 0;
        picture_.planes.emplace_back(holds_values ? 0 : size);
    }
    picture_.totals.resize(job.buffers.size());
    for (size_t buffer = 0; buffer < job.buffers.size(); ++buffer)
        pages_.emplace_back(divide_up(reads(buffer).size(), page_records));
    if (screened && job.thread_map.by_position) positions_ = Claims(job.thread_map.count());
}

void Canvas::add(const Picture& tallies) {
    picture_.threads_run += tallies.threads_run;
    picture_.threads_idle += tallies.threads_idle;
    for (const BadAccesses& bad : tallies.bad_accesses) add_bad_accesses(picture_, bad);
    for (const Stop& stop : tallies.stops) add_stop(picture_, stop);
    for (size_t buffer = 0; buffer < picture_.totals.size(); ++buffer) {
        BufferTotals& totals = picture_.totals[buffer];
        const BufferTotals& more = tallies.totals[buffer];
        totals.reads += more.reads;
        totals.writes += more.writes;
        totals.rewritten += more.rewritten;
        totals.passes = std::max(totals.passes, more.passes);
    }
}

Picture Canvas::finish(std::vector<Bytes> memory) {
    for (size_t buffer = 0; buffer < job_.buffers.size(); ++buffer) {
        picture_.planes[plane_index(buffer, Plane::values)] = std::move(memory[job_.buffers[buffer]]);
        const u64 count = job_.buffer(buffer).shape.count;
        BufferTotals& totals = picture_.totals[buffer];
        // A buffer that was not written, or had every element written once, needs no look at its maps.
        if (picture_.bad_accesses.empty() && totals.rewritten == 0 && (totals.writes == 0 || totals.writes == count)) {
            totals.written = totals.writes;
            totals.from_first_hole = count - totals.writes;
            continue;
        }
        BufferTotals added{};
        const std::span<const WriteRecord> written = writes(buffer);
        const std::span<const ReadRecord> read = reads(buffer);
        for (u64 index = 0; index < written.size(); ++index)
            add_record(added, written[index], read[index], index, count);
        totals = added;
    }
    return std::move(picture_);
}

}  // namespace warplens
