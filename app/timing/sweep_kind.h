#pragma once

#include "base/basics.h"
#include "base/enum_names.h"

namespace warplens {

/// What a sweep varies.
enum class SweepKind : u8 { block, shape, grid, size };

constexpr EnumNames<SweepKind, 4> sweep_names{
    {{SweepKind::block, "block"}, {SweepKind::shape, "shape"}, {SweepKind::grid, "grid"}, {SweepKind::size, "n"}}};

}  // namespace warplens
