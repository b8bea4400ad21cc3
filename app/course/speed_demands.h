#pragma once

#include "course/lesson.h"

/// An exercise's `most_sectors`, `most_wavefronts` and `most_atomics`. They are counts, so no grade depends on a
/// machine.
namespace warplens {

/// One line's loads or stores, and the thread that leads the costliest of their requests.
struct CostlyAccess {
    TrafficKey key;
    ThreadId thread = 0;
};

struct SpeedShortfall {
    Message reason;
    CostlyAccess access;  ///< The one that costs most.
};

/// Runs the launch, if the exercise makes any such demand. `names` are the values for its expressions.
std::optional<SpeedShortfall> unmet_speed_demand(const Exercise& exercise, Numbers names, const BoundLaunch& bound,
                                                 const std::stop_token& stop);

/// In whole sentences. Empty if it makes none.
Message speed_demands_of(const Exercise& exercise);

}  // namespace warplens
