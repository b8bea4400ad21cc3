#pragma once

#include <vector>

#include "core/launch_config.h"

namespace warplens::emulator {

/// The blocks of a grid that are most likely to show a mistake, in rising order: the first and the last with their
/// neighbours, the corners, the middles of the edges and faces, and a few pairs of neighbours that the seed picks.
std::vector<u32> sample_of(Dim3 grid, u32 seed);

}  // namespace warplens::emulator
