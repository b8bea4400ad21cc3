#pragma once

#include "core/bound_launch.h"
#include "program/reading/launches.h"

/// Turns what a program's text makes evident into parts of a scene.
namespace warplens {

std::optional<Dim3> known_dimensions(const host::Value& value);
std::optional<std::string> known_number(const host::Value& value, Scalar type);

/// Sets the fill of a buffer whose shape is known. False when the contents are not evident.
bool set_known_fill(BufferSpec& buffer, const host::Memory& memory);

}  // namespace warplens
