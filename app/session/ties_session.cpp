#include "session/ties_session.h"

#include "backends/emulator/emulator_backend.h"

namespace warplens {
namespace {

/// Notes the blocks that read one element, or that write it.
class BlockFinder final : public Observer {
public:
    BlockFinder(const Region& region, i64 element, bool wants_readers)
        : region_(region), element_(element), wants_readers_(wants_readers) {}

    [[nodiscard]] bool watches(const Region& region) const override { return &region == &region_; }
    void block_started(u32 block) override { block_ = block; }
    void accessed(const Access& access) override {
        if (wants_readers_ == writes(access.kind)) return;
        for (const u32 lane : Lanes{access.valid()}) {
            const i64 offset = access.offset[lane];
            if (element_at(region_, offset) <= element_ && element_ <= element_at(region_, offset + access.bytes - 1))
                blocks_.insert(block_);
        }
    }
    [[nodiscard]] const std::set<u32>& blocks() const { return blocks_; }

private:
    const Region& region_;
    i64 element_;
    bool wants_readers_;
    u32 block_ = 0;
    std::set<u32> blocks_;
};

}  // namespace

Ties ties_in_launch(const LaunchPtr& launch, u32 region, i64 element, bool is_reach, const std::stop_token& stop) {
    constexpr u64 most_work = 8'000'000;
    const BoundLaunch& bound = *launch;
    BlockFinder finder(bound.regions[region], element, is_reach);
    Launcher::observe(bound, finder, stop);

    Ties all{.is_reach = is_reach};
    u64 work = 0;
    for (const u32 block : finder.blocks()) {
        all.is_partial |= work > most_work;
        if (work > most_work) break;
        const Trace trace = emulator::replay(bound, block, false, stop);
        work += trace.values.size() + trace.lineage.values.size();
        all.add(ties_of(bound, trace.lineage, region, element, SIZE_MAX));
    }
    return all;
}

const Ties* TiesSession::ties(const LaunchPtr& launch, u32 region, i64 element, bool is_reach) {
    if (wanted_ != std::pair(region, element)) {
        wanted_ = {region, element};
        ties_.reset();
        following_ = worker_.post(
            [=](const std::stop_token& stop) { return ties_in_launch(launch, region, element, is_reach, stop); });
    }
    return ties_ ? &*ties_ : nullptr;
}

bool TiesSession::update() {
    if (!is_ready(following_)) return false;
    try {
        ties_ = following_.get();
    } catch (const std::bad_alloc&) {
        ties_.reset();  // The picture keeps to the one block, and says so.
    }
    return true;
}

void TiesSession::forget() {
    worker_.cancel();
    following_ = {};
    wanted_.reset();
    ties_.reset();
}

}  // namespace warplens
