#include "program/runtime/pending_work.h"

#include <ranges>
#include "base/text.h"

namespace warplens {
namespace {

constexpr size_t most_compared = 256;
constexpr u64 most_backlog_runs = u64{1} << 22;

}  // namespace

std::vector<PendingWork::Work>& PendingWork::still_pending(AllocationId id) {
    std::vector<Work>& all = work_[id];
    std::erase_if(all, [&](const Work& work) { return streams_.is_done(work.stamp); });
    return all;
}

void PendingWork::add_to_backlog(Work work) {
    Backlog& backlog = backlogs_[work.footprint->allocation];
    if (std::ranges::all_of(backlog.latest_by_stream | std::views::values,
                            [&](Stamp it) { return streams_.is_done(it); }))
        backlog = {};
    backlog.latest_by_stream[work.stamp.stream] = work.stamp;
    backlog.runs += work.footprint->read.size() + work.footprint->written.size();
    if (backlog.runs > most_backlog_runs) return;
    const auto [first, end] = work.footprint->span();
    backlog.longest_span = std::max(backlog.longest_span, end - first);
    backlog.by_first_byte.emplace(first, std::move(work));
}

std::vector<const PendingWork::Work*> PendingWork::backlog_near(AllocationId id, std::pair<u64, u64> bytes,
                                                                const std::function<bool(Stamp)>& is_ordered) {
    const Backlog& backlog = backlogs_[id];
    std::vector<const Work*> near;
    if (std::ranges::all_of(backlog.latest_by_stream | std::views::values, is_ordered)) return near;
    const auto end = backlog.by_first_byte.lower_bound(bytes.second);
    auto next = backlog.by_first_byte.lower_bound(bytes.first - std::min(bytes.first, backlog.longest_span));
    for (; next != end && near.size() < most_compared; ++next) near.push_back(&next->second);
    if (next != end || backlog.runs > most_backlog_runs)
        trace_.note_unchecked(
            tr("so much work on {} was queued at once that not all of it was checked for races between streams",
               memory_[id].name));
    return near;
}

void PendingWork::add(Work work) {
    std::vector<Work>& all = still_pending(work.footprint->allocation);
    const auto precedes_it = [&](Stamp earlier) { return streams_.precedes(earlier, work.stamp.stream); };
    const auto meet = [&](const Work& earlier) {
        if (!precedes_it(earlier.stamp)) observers_.notify(&RuntimeObserver::work_unordered, earlier, work);
    };
    for (const Work& earlier : all) meet(earlier);
    for (const Work* earlier : backlog_near(work.footprint->allocation, work.footprint->span(), precedes_it))
        meet(*earlier);
    // A loop's latest round stands for those before it.
    std::erase_if(all, [&](const Work& earlier) {
        return earlier.stamp.stream == work.stamp.stream && earlier.line == work.line &&
               *earlier.footprint == *work.footprint;
    });
    if (all.size() == most_compared) {
        // Wide work, such as a memset of the whole array, stays out of the backlog, where all else would lie near it.
        const auto narrowest = std::ranges::min_element(all, {}, [](const Work& it) {
            const auto [first, end] = it.footprint->span();
            return end - first;
        });
        add_to_backlog(std::move(*narrowest));
        all.erase(narrowest);
    }
    all.push_back(std::move(work));
}

bool PendingWork::host_touches(AllocationId id, const HostAccess& access) {
    const u64 offset = access.address - memory_[id].address;
    const Runs touched{{offset, offset + 1}};
    const auto is_done = [&](Stamp work) { return streams_.is_done(work); };
    std::vector<const Work*> candidates = backlog_near(id, touched.front(), is_done);
    for (const Work& work : still_pending(id)) candidates.push_back(&work);
    for (const Work* candidate : candidates) {
        const Work& work = *candidate;
        if (work.shares_with_host || is_done(work.stamp)) continue;
        const bool is_written = first_shared(touched, work.footprint->written).has_value();
        if (!is_written && !(access.is_write && first_shared(touched, work.footprint->read))) continue;
        observers_.notify(&RuntimeObserver::touched_early, access, work, offset);
        return true;
    }
    return false;
}

Runs PendingWork::bytes_in_use(AllocationId id) {
    constexpr size_t most_runs = 1024;
    Runs runs;
    const auto add = [&](const Runs& used) {
        std::ranges::copy(used | std::views::take(most_runs - runs.size()), std::back_inserter(runs));
    };
    for (const Work& work : still_pending(id)) {
        add(work.footprint->written);
        // The host may go on reading what the work only reads, and registered memory is watched all the time.
        if (!memory_.record(id).is_registered()) add(work.footprint->read);
    }
    return runs;
}

Protection PendingWork::protection_of(AllocationId id) {
    const std::vector<Work>& all = still_pending(id);
    if (all.empty()) return Protection::open;
    return std::ranges::all_of(all, [](const Work& work) { return work.footprint->written.empty(); })
               ? Protection::read_only
               : Protection::closed;
}

}  // namespace warplens
