#pragma once

#include <array>

#include <cmath>
#include "core/region.h"

namespace warplens {

/// An index into Lineage::values.
using ValueId = u32;
/// Stands for whatever comes from no array: an index, a constant, an argument.
constexpr ValueId no_value = 0;

enum class ValueKind : u8 {
    none,
    input,    ///< An element of global or constant memory, as the block found it.
    unset,    ///< A cell of shared memory that was read before anything was stored in it.
    stored,   ///< From the value that was stored, and its address.
    updated,  ///< By an atomic: from the value that was there, the operands and the address.
    offered,  ///< A register that its thread hands to a shuffle or a vote.
    sum,      ///< The rest are computed in a register, from their operands in order.
    product,
    multiply_add,
    other,
};

/// One value that a block read, computed or stored.
struct Value {
    std::array<ValueId, 3> from{};  ///< Each is older than this one.
    ValueKind kind = ValueKind::none;
    Scalar type = Scalar::u32;
    u16 rank = 0;  ///< Of its thread in the block.
    u64 bits = 0;
    u32 element = 0;
    u16 region = 0;      ///< 0 in a register.
    u16 warp_syncs = 0;  ///< Its warp's, since the last barrier.
    u32 barriers = 0;    ///< Those that the block had passed.
    u32 step = 0;        ///< Of the trace.

    [[nodiscard]] bool is_computed() const { return kind >= ValueKind::sum; }
    [[nodiscard]] bool is_written() const { return kind == ValueKind::stored || kind == ValueKind::updated; }
    [[nodiscard]] bool is_finite() const { return std::isfinite(to_double(type, bits)); }
    [[nodiscard]] std::string text() const { return format_value(type, bits); }
};

/// Where each value of one block came from. A value that only decides a branch is no source of what the branch does.
struct Lineage {
    std::vector<Value> values{1};  ///< In the order that they arose, after the one for `no_value`.
    u32 barriers = 0;
    u64 global_reads = 0;  ///< In elements.
    u64 shared_reads = 0;
    bool truncated = false;

    const Value& operator[](ValueId id) const { return values[id]; }
    /// One past the last id.
    [[nodiscard]] ValueId end_id() const { return static_cast<ValueId>(values.size()); }
};

}  // namespace warplens
