#include "course/speed_demands.h"

#include "analysis/checks/traffic.h"
#include "backends/launcher.h"

namespace warplens {
namespace {

/// One kind of cost, by the access that causes it.
class CostTally {
public:
    struct Entry {
        u64 cost = 0;
        u64 highest = 0;  ///< Of one request.
        ThreadId thread = 0;
        u32 region = 0;
    };

    void add(const Access& access, Traffic kind, u64 cost) {
        Entry& entry = entries_[{access.at.line, kind}];
        total_ += cost;
        ++requests_;
        entry.cost += cost;
        if (cost <= entry.highest) return;
        entry = {entry.cost, cost, access.at.first_thread(), access.region};
    }

    [[nodiscard]] u64 total() const { return total_; }
    [[nodiscard]] u64 requests() const { return requests_; }
    /// There must be one.
    [[nodiscard]] const std::pair<const TrafficKey, Entry>& costliest() const {
        return *std::ranges::max_element(entries_, {}, [](const auto& entry) { return entry.second.cost; });
    }

private:
    std::map<TrafficKey, Entry> entries_;
    u64 total_ = 0;
    u64 requests_ = 0;
};

struct CostCounter final : Observer {
    explicit CostCounter(const BoundLaunch& launch) : bound(launch) {}

    void accessed(const Access& access) override {
        const Region& region = bound.regions[access.region];
        const std::optional<Traffic> kind = traffic_of(region.space, access.kind);
        if (!kind || access.valid() == 0) return;
        CostTally& tally = is_global(*kind) ? sectors : wavefronts;
        tally.add(access, *kind, cost_of(region, access.valid(), access.offset, access.bytes).transactions);
        if (is_global(*kind) && access.kind == AccessKind::atomic)
            atomics.add(access, *kind, lane_count(access.valid()));
    }

    const BoundLaunch& bound;
    CostTally sectors;
    CostTally wavefronts;
    CostTally atomics;
};

struct SpeedDemand {
    std::string Exercise::* most;
    CostTally CostCounter::* tally;
    Message (*amount)(u64 count);
    const char* wording;
};

constexpr std::array speed_demands{
    SpeedDemand{&Exercise::most_atomics, &CostCounter::atomics,
                [](u64 count) { return counted(count, "global atomic update"); },
                phrase("Atomic updates of global memory are counted.")},
    SpeedDemand{&Exercise::most_sectors, &CostCounter::sectors, [](u64 count) { return counted(count, "sector"); },
                phrase("Sectors of global memory are counted, so accesses must be coalesced.")},
    SpeedDemand{&Exercise::most_wavefronts, &CostCounter::wavefronts,
                [](u64 count) { return counted(count, "wavefront"); },
                phrase("Wavefronts of shared memory are counted, so avoid bank conflicts.")}};

}  // namespace

std::optional<SpeedShortfall> unmet_speed_demand(const Exercise& exercise, Numbers names, const BoundLaunch& bound,
                                                 const std::stop_token& stop) {
    if (speed_demands_of(exercise).empty()) return std::nullopt;
    CostCounter counter(bound);
    Launcher::observe(bound, counter, stop);
    for (const SpeedDemand& demand : speed_demands) {
        if ((exercise.*demand.most).empty()) continue;
        const CostTally& tally = counter.*demand.tally;
        names["requests"] = static_cast<i64>(tally.requests());
        const auto most = static_cast<u64>(std::max<i64>(evaluate(exercise.*demand.most, names), 0));
        if (tally.total() <= most) continue;
        const auto& [key, entry] = tally.costliest();
        const std::string& array = bound.regions[entry.region].name;
        const Message cause =
            &tally == &counter.atomics
                ? tr("The atomic on line {}, in `{}`, costs most: {}.", key.first, array, demand.amount(entry.cost))
                : tr("The {} on line {}, in `{}`, costs most: {}, with up to {} for one warp.", name_of(key.second),
                     key.first, array, demand.amount(entry.cost), grouped(entry.highest));
        return SpeedShortfall{tr("The values are right, but the launch takes {}, and the limit is {}.",
                                 demand.amount(tally.total()), grouped(most)) +
                                  " " + cause,
                              {key, entry.thread}};
    }
    return std::nullopt;
}

Message speed_demands_of(const Exercise& exercise) {
    Message words;
    for (const SpeedDemand& demand : speed_demands) {
        if (!(exercise.*demand.most).empty()) words += Message(words.empty() ? "" : " ") + translated(demand.wording);
    }
    return words;
}

}  // namespace warplens
