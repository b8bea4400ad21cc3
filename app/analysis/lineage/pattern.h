#pragma once

#include "launch/bound_launch.h"
#include "launch/trace/lineage.h"

namespace warplens {

/// How a block's threads work together, which tells the view that suits a kernel.
enum class Pattern : u8 {
    other,
    tiles,  ///< They load tiles, and multiply their cells.
    tree,   ///< They combine one another's results in rounds, as in a reduction, a scan or a sorting network.
};

Pattern pattern_of(const BoundLaunch& bound, const Lineage& lineage);

}  // namespace warplens
