#pragma once

#include "analysis/maps/map_recorder.h"

namespace warplens {

/// Lets a launch go on while it is plain that global memory is in order: each element of a buffer that may be written
/// has one thread to itself, and nothing is read before it is written. Anything else throws Rerun.
///
/// It sees one core's threads, and must observe before that core's recorders. UsageRecorder::add compares the cores.
class GlobalPrecheck final : public Observer {
public:
    GlobalPrecheck(const BoundLaunch& bound, const UsageRecorder& usage, const MapRecorder& maps)
        : bound_(bound), usage_(usage), maps_(maps), has_partial_writes_(bound.regions.size()) {}

    [[nodiscard]] bool watches(const Region& region) const override {
        return region.space == Space::global && (region.may_be_written || !region.is_all_set());
    }
    void accessed(const Access& access) override;

private:
    [[nodiscard]] bool is_fresh(const Access& access) const;
    [[nodiscard]] bool is_own(const Access& access, u64 element, ThreadId thread) const;

    const BoundLaunch& bound_;
    const UsageRecorder& usage_;
    const MapRecorder& maps_;
    std::vector<bool> has_partial_writes_;  ///< By region: some store has filled only a part of an element.
};

}  // namespace warplens
