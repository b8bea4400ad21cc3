#pragma once

#include <set>
#include "compiler/ptx/kernel.h"

/// Steps that finish a flattened kernel, in the order that they run.
namespace warplens::ptx {

/// Debug PTX spells `p[i] = make_float4(...)` as four stores. The real build has one, with stricter alignment.
void merge_vector_stores(Kernel& kernel, const std::set<u32>& argument_regions);

/// Replaces each wmma instruction with plain ones that do the same, which both back ends and all checks know.
void spell_out_tensor_calls(Kernel& kernel);

/// Turns arguments and results of expanded calls into registers, where they are only ever accessed whole.
void promote_arguments(Kernel& kernel, const std::set<u32>& argument_regions);

/// In a kernel with fences, a volatile store that follows one raises a flag, and a volatile load may read such a flag.
/// They become relaxed accesses, which is what PTX says that they are, and so hand data over as atomics do.
void mark_flags(Kernel& kernel);

/// Spreads Instruction::extern_array from the addresses of those arrays to the accesses that go through them.
void mark_extern_arrays(Kernel& kernel);

/// Sets Instruction::seeds_cas and Instruction::result_used.
void mark_loads(Kernel& kernel);

/// Sets Region::may_be_written, by following pointers through registers. One that is put in memory counts as written
/// unless it points to const.
void mark_written_buffers(Kernel& kernel);

/// Rounds as nvcc does by default: a product that feeds one sum is fused with it. What `--fmad=false` or an intrinsic
/// has rounded explicitly stays. Afterwards all rounding is explicit, so that a GPU fuses nothing further.
void fuse_products(Kernel& kernel);

/// Sets Kernel::assigned_by_register.
void find_assignments(Kernel& kernel);

/// The places in the code where the source decides which way to go. Each instruction's operand is the condition.
std::set<size_t> decisions(const Kernel& kernel);

/// The places where the step of a `for` begins: the last stretch of a loop, if that only computes.
std::set<size_t> loop_steps(const Kernel& kernel);

/// The places of the source's products of two ints whose value goes on to become a wider number. Indices are left out:
/// one that wraps is out of bounds.
std::set<size_t> widened_products(const Kernel& kernel);

/// For each register, the one constant that it is ever given by moves and additions, if there is one. The address of a
/// function's local variables is such a constant.
std::vector<std::optional<u64>> constant_registers(const Kernel& kernel);

}  // namespace warplens::ptx
