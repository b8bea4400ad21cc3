#pragma once

#include <stop_token>
#include <vector>

#include "model/basics.h"

namespace warplens::gpu {

/// Device memory that someone else owns, for a launch to draw its planes into: in the window, mapped OpenGL buffers.
class PlaneTarget {
public:
    virtual ~PlaneTarget() = default;

    /// One device pointer for each size, or none when the picture must go through the host after all. May block.
    virtual std::vector<void*> planes(const std::vector<u64>& sizes, std::stop_token stop) = 0;
};

}  // namespace warplens::gpu
