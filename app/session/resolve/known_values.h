#pragma once

#include "core/bound_launch.h"
#include "program/reading/launches.h"

/// Turns what a program's text says, where that can be known without running it, into parts of a LaunchSpec.
namespace warplens {

std::optional<Dim3> known_dimensions(const host::Value& value);
std::optional<std::string> known_number(const host::Value& value, Scalar type);

/// Sets the fill of a buffer whose shape is known. False when the contents are not known.
bool set_known_fill(BufferSpec& buffer, const host::Memory& memory);

}  // namespace warplens
