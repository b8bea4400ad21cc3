#pragma once

#include "core/bound_launch.h"
#include "program/reading/launches.h"

namespace warplens {

/// What a launch in a program's text passes for a parameter.
host::Value value_passed(const host::LaunchSite& site, const Parameter& parameter);

/// Finds the parameters for which the launch passes pointers into one allocation, as `k<<<...>>>(d, d + 1)` does.
/// One of each such group will own the buffer. This gives the arguments of the others, unless they are `given` already.
std::map<std::string, PointerInto> shared_allocations(const host::LaunchSite& site,
                                                      const std::vector<Parameter>& parameters,
                                                      const std::map<std::string, Argument>& given);

}  // namespace warplens
