#pragma once

#include "compiler/ptx/kernel.h"

/// Steps that finish a flattened kernel, in the order that they run.
namespace warplens::ptx {

/// Debug PTX spells `p[i] = make_float4(...)` as four stores. The real build has one, with stricter alignment.
void merge_vector_stores(Kernel& kernel, const std::set<u32>& argument_regions);

/// Turns arguments and results of expanded calls into registers, where they are only ever accessed whole.
void promote_arguments(Kernel& kernel, const std::set<u32>& argument_regions);

/// Sets Instruction::seeds_cas and Instruction::result_used.
void mark_loads(Kernel& kernel);

/// Sets Region::may_be_written, by following pointers through registers. One that is put in memory counts as written
/// unless it points to const.
void mark_written_buffers(Kernel& kernel);

/// For each register, the one constant that it is ever given by moves and additions, if there is one. The address of a
/// function's local variables is such a constant.
std::vector<std::optional<u64>> constant_registers(const Kernel& kernel);

}  // namespace warplens::ptx
