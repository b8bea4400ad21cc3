#pragma once

#include <set>
#include "compiler/ptx/debug_info.h"
#include "core/limits.h"
#include "core/parameter.h"

namespace warplens::ptx {

/// One kernel with every call expanded, which is the form that both the emulator and the GPU guards start from.
///
/// Every variable is a region, its address is a constant, and each access is generic. Besides PTX's own opcodes there
/// are `label`, `printf` (result, format, arguments), `assertfail` (message) and `stop` (recursion too deep). The model
/// of the GPU adds `probe` (result, number, two values): see emulator::Machine::Probe.
struct Kernel {
    std::string symbol;
    std::string name;
    int source_file = 0;  ///< The number that the PTX gives the learner's file.
    std::vector<Register> registers;
    std::vector<Instruction> code;
    u32 labels = 0;
    std::vector<Parameter> parameters;
    std::vector<Region> regions;
    std::vector<Variable> variables;
    std::multimap<u32, u32> variables_in_register;
    std::multimap<u32, u32> assigned_by_register;  ///< Those of them that a write of the register assigns.
    std::set<u64> placed_variables;                ///< The addresses of those of a Placement that it uses.
    u32 most_threads = max_block_threads;          ///< In a block, by __launch_bounds__.
    u32 recursion_depth = 0;                       ///< How many calls deep a recursion may go.
    std::vector<std::string> extern_arrays;  ///< The extern __shared__ arrays that one function uses side by side.
    bool calls_through_pointers = false;
    bool uses_tensor_cores = false;  ///< Their instructions have been spelled out in plain ones.

    [[nodiscard]] bool uses(std::string_view opcode) const {
        return std::ranges::find(code, opcode, &Instruction::opcode) != code.end();
    }
    /// Whether it reads a special register whose name starts so, as "%tid".
    [[nodiscard]] bool reads_special(std::string_view name) const;
    /// How many dimensions of threadIdx and blockIdx its source uses.
    [[nodiscard]] u32 dimensions_used() const;
    [[nodiscard]] bool has_atomics() const { return uses("atom") || uses("red"); }
    [[nodiscard]] bool calls_malloc() const { return std::ranges::any_of(code, &Instruction::starts_heap_block); }
    /// Whether some load may go through this pointer, or with `counts_atomics` some atomic.
    [[nodiscard]] bool may_read(const Parameter& pointer, bool counts_atomics = true) const;
    /// Each loop's first instruction and its last, which is the branch back.
    [[nodiscard]] std::vector<std::pair<size_t, size_t>> loops() const;
    /// The innermost loop that has an access on each of these lines. Empty if there is none.
    [[nodiscard]] std::span<const Instruction> loop_round(int line, int other_line) const;
    [[nodiscard]] bool syncs_warps() const {
        return std::ranges::any_of(code, [](const Instruction& it) { return it.opcode == "bar" && it.has("warp"); });
    }
    [[nodiscard]] bool has_fences() const {
        return uses("membar") || uses("fence") ||
               std::ranges::any_of(code, [](const Instruction& it) { return it.has("release") || it.has("acq_rel"); });
    }
    /// Calls that wait for other lanes can hang a GPU, and no guard can prevent it.
    [[nodiscard]] bool waits_for_lanes() const {
        return syncs_warps() || uses("shfl") || uses("vote") || uses("match");
    }
};

/// The symbol of the kernel called `name`, or of the only kernel when that is empty. Throws InputError.
std::string find_kernel(const Module& module, const DebugInfo& debug, const std::string& name);

/// Where a running program keeps its __device__ and __constant__ variables, by symbol. Any others become regions.
using Placement = std::map<std::string, u64>;

/// Lines count only in `source_file`: what a library function does is charged to its caller's line.
/// `debug` may come from another build of the same source; it then gives names and types, but no variables.
Kernel flatten(const Module& module, const DebugInfo& debug, const std::string& symbol, const std::string& source_file,
               const Placement& placement = {}, u32 recursion_depth = limits::recursion_depth);

}  // namespace warplens::ptx
