#include "compiler/passes/passes.h"

#include <ranges>
#include <utility>

namespace warplens::ptx {
namespace {

/// The region that an access names by a constant address; 0 when it goes through a register.
u32 direct_region(const Instruction& access) {
    const Operand& address = access.address();
    return address.kind == Operand::Kind::integer ? address::region_of(address.bits) : 0;
}

/// The stores from `first` on, by ascending offset, if together they fill `bytes` bytes through one pointer.
std::vector<const Instruction*> store_run(const std::vector<Instruction>& code, size_t first, u32 bytes) {
    const Instruction& head = code[first];
    const u32 size = head.access_bytes();
    const size_t count = bytes / size;
    if ((count != 2 && count != 4) || first + count > code.size()) return {};
    std::vector<const Instruction*> run;
    for (size_t index = first; index < first + count; ++index) {
        const Instruction& store = code[index];
        if (store.mnemonic() != head.mnemonic() || store.guard || !store.address().is_reg() ||
            store.address().index != head.address().index) {
            return {};
        }
        run.push_back(&store);
    }
    std::ranges::sort(run, {}, [](const Instruction* store) { return store->address().offset; });
    for (size_t index = 0; index < count; ++index) {
        if (run[index]->address().offset != run[0]->address().offset + static_cast<i64>(index * size)) return {};
    }
    return run[0]->address().offset % bytes == 0 ? run : std::vector<const Instruction*>{};
}

/// The arguments that must stay in memory: their address is taken, or their pieces overlap or need widening.
std::set<u32> regions_in_memory(const Kernel& kernel) {
    std::set<u32> in_memory;
    std::map<u64, u32> piece_at_byte;
    for (const Instruction& instruction : kernel.code) {
        for (const Operand& operand : instruction.operands) {
            if (operand.kind == Operand::Kind::integer && !operand.in_brackets)
                in_memory.insert(address::region_of(operand.bits));
        }
        const u32 region = instruction.is_access() ? direct_region(instruction) : 0;
        if (region == 0) continue;
        const u32 size = size_of(instruction.types().at(0));
        const u64 start = instruction.address().bits;
        // A piece fits a register if it is aligned, and every access to its bytes has the same size.
        bool whole = size >= 2 && start % size == 0;
        for (u64 byte = start; byte < start + instruction.access_bytes(); ++byte) {
            whole = whole && piece_at_byte.try_emplace(byte, size).first->second == size;
        }
        for (const Operand& part : instruction.operands.at(1 - instruction.address_index()).parts()) {
            whole = whole && (!part.is_reg() || kernel.registers[part.index].bytes() == size);
        }
        if (!whole) in_memory.insert(region);
    }
    return in_memory;
}

/// Spreads `marked` backwards through moves: a register is marked when it is moved into a marked one.
void mark_move_sources(const Kernel& kernel, std::vector<bool>& marked) {
    bool changed = true;
    while (changed) {
        changed = false;
        for (const Instruction& move : std::views::reverse(kernel.code)) {
            if (move.opcode != "mov" && move.opcode != "cvt") continue;
            if (std::ranges::none_of(move.results(), [&](u32 result) { return marked[result]; })) continue;
            for (const u32 source : move.sources()) {
                changed = changed || !marked[source];
                marked[source] = true;
            }
        }
    }
}

}  // namespace

void merge_vector_stores(Kernel& kernel, const std::set<u32>& argument_regions) {
    // Only a returned value's alignment tells a float4 from a struct of four floats, which really takes four stores.
    std::map<u32, u32> alignment_of_register;
    std::vector<Instruction> merged;
    for (size_t index = 0; index < kernel.code.size(); ++index) {
        const Instruction& instruction = kernel.code[index];
        merged.push_back(instruction);
        if (instruction.opcode == "ld" && argument_regions.contains(direct_region(instruction))) {
            const u32 alignment = kernel.regions[direct_region(instruction)].alignment;
            for (const u32 result : instruction.results()) alignment_of_register[result] = std::min(alignment, 16U);
        }
        if (instruction.opcode != "st" || !instruction.address().is_reg() || !instruction.operands.at(1).is_reg())
            continue;
        const auto run = store_run(kernel.code, index, alignment_of_register[instruction.operands[1].index]);
        if (run.empty()) continue;
        Instruction& vector = merged.back();
        vector.modifiers.insert(vector.modifiers.end() - 1, "v" + std::to_string(run.size()));
        vector.operands = {run[0]->address(), {.kind = Operand::Kind::list}};
        for (const Instruction* store : run) vector.operands[1].items.push_back(store->operands[1]);
        index += run.size() - 1;
    }
    kernel.code = std::move(merged);
}

void promote_arguments(Kernel& kernel, const std::set<u32>& argument_regions) {
    const std::set<u32> in_memory = regions_in_memory(kernel);
    const auto promoted = [&](u32 region) { return argument_regions.contains(region) && !in_memory.contains(region); };
    std::map<u64, u32> register_at;
    std::vector<Instruction> code;
    for (Instruction& instruction : kernel.code) {
        if (!instruction.is_access() || !promoted(direct_region(instruction))) {
            code.push_back(std::move(instruction));
            continue;
        }
        const bool loads = instruction.opcode == "ld";
        const Scalar type = instruction.types().at(0);
        const std::string bits = "b" + std::to_string(8 * size_of(type));
        u64 at = instruction.address().bits;
        for (const Operand& part : instruction.operands.at(loads ? 0 : 1).parts()) {
            const auto [entry, fresh] = register_at.try_emplace(at, static_cast<u32>(kernel.registers.size()));
            if (fresh) kernel.registers.push_back({"argument", bits});
            const Operand piece = Operand::reg(entry->second);
            code.push_back({.opcode = "mov",
                            .modifiers = {part.kind == Operand::Kind::real ? instruction.modifiers.back() : bits},
                            .operands = {loads ? part : piece, loads ? piece : part},
                            .guard = instruction.guard,
                            .line = instruction.line,
                            .in_source = instruction.in_source,
                            .call_depth = instruction.call_depth});
            at += size_of(type);
        }
    }
    kernel.code = std::move(code);
    for (const u32 region : argument_regions) {
        if (promoted(region)) kernel.regions[region].shape.count = 0;
    }
}

bool Kernel::may_read(const Parameter& pointer, bool counts_atomics) const {
    if (!pointer.struct_name.empty()) return true;  // A struct's pointers travel through memory.
    std::vector<bool> derived(registers.size());    // Registers that may hold an address computed from the pointer.
    const auto is_derived = [&](u32 index) { return derived[index]; };
    bool changed = true;
    while (changed) {
        changed = false;
        for (const Instruction& instruction : code) {
            bool derives = std::ranges::any_of(instruction.sources(), is_derived) && instruction.opcode != "setp";
            if (instruction.is_access()) {
                const Operand& address = instruction.address();
                const bool is_stored = instruction.opcode == "st" && instruction.operands[1].is_reg() &&
                                       derived[instruction.operands[1].index];
                const bool reads = instruction.opcode == "ld" || (counts_atomics && instruction.opcode != "st");
                if (is_stored || (reads && address.is_reg() && derived[address.index])) return true;
                derives = address.kind == Operand::Kind::storage && address.index == pointer.storage;
            }
            if (!derives) continue;
            for (const u32 result : instruction.results()) {
                changed = changed || !derived[result];
                derived[result] = true;
            }
        }
    }
    return false;
}

void mark_flags(Kernel& kernel) {
    if (!kernel.has_fences()) return;
    const std::vector<std::optional<u64>> constants = constant_registers(kernel);
    bool follows_fence = false;
    for (Instruction& instruction : kernel.code) {
        follows_fence |= instruction.opcode == "membar" || instruction.opcode == "fence";
        if (!instruction.is_access()) continue;
        const Operand& address = instruction.address();
        const u64 known = address.is_reg() ? constants[address.index].value_or(0) : address.bits;
        if (known >> address::space_shift == static_cast<u64>(Space::local)) continue;
        const bool may_be_flag = instruction.opcode == "ld" || std::exchange(follows_fence, false);
        if (may_be_flag && instruction.vector_width() == 1 && std::erase(instruction.modifiers, "volatile") > 0)
            instruction.modifiers.insert(instruction.modifiers.begin(), {"relaxed", "sys"});
    }
}

void mark_extern_arrays(Kernel& kernel) {
    if (kernel.extern_arrays.empty()) return;
    std::vector<u32> arrays(kernel.registers.size());  // A bit for each array that a register may point into.
    for (bool changed = true; changed;) {
        changed = false;
        for (const Instruction& instruction : kernel.code) {
            if (instruction.opcode != "mov" && instruction.opcode != "add" && instruction.opcode != "selp") continue;
            u32 bits = instruction.extern_array == 0 ? 0 : 1U << instruction.extern_array;
            for (const u32 source : instruction.sources()) bits |= arrays[source];
            for (const u32 result : instruction.results()) {
                changed = changed || (bits & ~arrays[result]) != 0;
                arrays[result] |= bits;
            }
        }
    }
    for (Instruction& access : kernel.code) {
        const u32 bits = access.is_access() && access.address().is_reg() ? arrays[access.address().index] : 0;
        if (std::has_single_bit(bits)) access.extern_array = static_cast<u8>(std::countr_zero(bits));
    }
}

void mark_loads(Kernel& kernel) {
    std::vector<bool> expected(kernel.registers.size());
    std::vector<bool> used(kernel.registers.size());
    for (const Instruction& instruction : kernel.code) {
        if (instruction.opcode == "atom" && instruction.has("cas") && instruction.operands.at(2).is_reg()) {
            expected[instruction.operands[2].index] = true;
        }
        if (instruction.opcode == "mov" || instruction.opcode == "cvt") continue;
        for (const u32 source : instruction.sources()) used[source] = true;
    }
    mark_move_sources(kernel, expected);
    mark_move_sources(kernel, used);
    for (Instruction& instruction : kernel.code) {
        const auto reaches = [&](const std::vector<bool>& marked) {
            return std::ranges::any_of(instruction.results(), [&](u32 result) { return marked[result]; });
        };
        instruction.seeds_cas = instruction.opcode == "ld" && reaches(expected);
        instruction.result_used = instruction.opcode == "atom" && reaches(used);
    }
}

std::vector<std::optional<u64>> constant_registers(const Kernel& kernel) {
    std::vector<std::vector<const Instruction*>> definitions(kernel.registers.size());
    for (const Instruction& instruction : kernel.code) {
        for (const u32 result : instruction.results()) definitions[result].push_back(&instruction);
    }
    std::vector<std::optional<u64>> constants(kernel.registers.size());
    const auto value_of = [&](const Operand& operand) -> std::optional<u64> {
        if (operand.kind == Operand::Kind::integer) return operand.bits;
        return operand.is_reg() ? constants[operand.index] : std::nullopt;
    };
    const auto result_of = [&](const Instruction* instruction) -> std::optional<u64> {
        const bool is_wide = instruction->has("u64") || instruction->has("s64") || instruction->has("b64");
        if (!is_wide || !instruction->operands.at(0).is_reg()) return std::nullopt;
        if (instruction->opcode == "mov") return value_of(instruction->operands.at(1));
        if (instruction->opcode != "add") return std::nullopt;
        const std::optional<u64> left = value_of(instruction->operands.at(1));
        const std::optional<u64> right = value_of(instruction->operands.at(2));
        return left && right ? std::optional(*left + *right) : std::nullopt;
    };
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t index = 0; index < constants.size(); ++index) {
            if (constants[index] || definitions[index].empty()) continue;
            const std::optional<u64> value = result_of(definitions[index].front());
            if (!value || std::ranges::count(definitions[index], value, result_of) != std::ssize(definitions[index]))
                continue;
            constants[index] = value;
            changed = true;
        }
    }
    return constants;
}

bool Kernel::reads_special(std::string_view name) const {
    return std::ranges::any_of(code, [&](const Instruction& it) {
        return std::ranges::any_of(it.operands, [&](const Operand& operand) { return operand.name.starts_with(name); });
    });
}

u32 Kernel::dimensions_used() const {
    u32 dimensions = 1;
    for (const Instruction& instruction : code) {
        for (const Operand& operand : instruction.operands) {
            const bool is_index = operand.name.starts_with("%tid.") || operand.name.starts_with("%ctaid.");
            if (is_index && instruction.in_source)
                dimensions = std::max(dimensions, static_cast<u32>(operand.name.back() - 'x' + 1));
        }
    }
    return dimensions;
}

std::vector<std::pair<size_t, size_t>> Kernel::loops() const {
    std::vector<std::optional<size_t>> label_at(labels);
    std::vector<std::pair<size_t, size_t>> found;
    for (size_t at = 0; at < code.size(); ++at) {
        if (code[at].opcode == "label") label_at[code[at].operands[0].index] = at;
        if (code[at].opcode != "bra") continue;
        if (const std::optional<size_t> start = label_at[code[at].operands[0].index]) found.emplace_back(*start, at);
    }
    return found;
}

std::span<const Instruction> Kernel::loop_round(int line, int other_line) const {
    // An inner loop ends first.
    for (const auto& [first, last] : loops()) {
        const std::span<const Instruction> loop = std::span(code).subspan(first, last - first);
        const auto has_access_on = [&](int wanted) {
            return std::ranges::any_of(loop,
                                       [&](const Instruction& it) { return it.line == wanted && it.is_access(); });
        };
        if (has_access_on(line) && has_access_on(other_line)) return loop;
    }
    return {};
}

}  // namespace warplens::ptx
