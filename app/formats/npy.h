#pragma once

#include <filesystem>

#include "core/launch_spec.h"

namespace warplens {

/// NumPy format 1.0, shaped (count) or (rows, columns), with a last axis for channels when there are several.
void save_npy(const std::filesystem::path& path, const Shape& shape, const Bytes& values);

}  // namespace warplens
