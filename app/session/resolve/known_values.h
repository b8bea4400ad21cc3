#pragma once

#include "launch/bound_launch.h"
#include "program/reading/launches.h"

/// Turns what a program's text says, where that can be known without running it, into parts of a LaunchSpec.
namespace warplens {

std::optional<Dim3> known_dimensions(const host::Value& value);
std::optional<std::string> known_number(const host::Value& value, Scalar type);

/// Sets the fill of a buffer whose shape is known. False when the contents are not known.
bool set_known_fill(BufferSpec& buffer, const host::Memory& memory);

/// The elements of the buffer that a pointer gets: a float4* takes floats, but the channels of a uchar4 make one pixel.
Shape element_of(const Parameter& pointer);
/// How far into its allocation a pointer that is passed for this parameter points.
u64 bytes_into(const host::Value& value, const Parameter& pointer);

/// What a launch in a program's text passes for a parameter.
host::Value value_passed(const host::LaunchSite& site, const Parameter& parameter);

/// Finds the parameters for which the launch passes pointers into one allocation, as `k<<<...>>>(d, d + 1)` does.
/// One of each such group will own the buffer. This gives the arguments of the others, unless they are `given` already.
std::map<std::string, PointerInto> shared_allocations(const host::LaunchSite& site,
                                                      const std::vector<Parameter>& parameters,
                                                      const std::map<std::string, Argument>& given);

}  // namespace warplens
