#pragma once

#include "model/event.h"
#include "model/finding.h"
#include "model/job.h"

namespace warplens {

struct RaceSide {
    Culprit culprit;
    AccessKind kind = AccessKind::read;
};

Finding describe_race(const Job& job, u32 region, i64 offset, RaceSide first, RaceSide second);

/// "reads", "writes", "atomically updates".
std::string verb_of(AccessKind kind);

}  // namespace warplens
