#pragma once

#include "core/bound_launch.h"
#include "core/finding.h"
#include "core/observer.h"

namespace warplens {

struct RaceSide {
    ThreadAtLine culprit;
    AccessKind kind = AccessKind::read;
};

Finding describe_race(const BoundLaunch& bound, u32 region, i64 offset, RaceSide first, RaceSide second);

/// "reads", "writes", "atomically updates".
Message verb_of(AccessKind kind);

}  // namespace warplens
