#include "model/code/passage.h"

#include "model/code/recipes.h"
#include "model/code/schedule.h"

namespace warplens::model {
namespace {

using ptx::Instruction;

/// Parameters, and constants at a known address, are operands of the instructions that use them.
bool is_operand(const Instruction& access) {
    return access.address().kind == ptx::Operand::Kind::storage ||
           (access.space == Space::constant && !access.address().is_reg());
}

/// Where ptxas gives a kernel no local memory, it has put its local arrays in registers.
bool is_in_registers(const Instruction& access, const KernelFacts& facts) {
    return access.space == Space::local && facts.use.local_bytes == 0;
}

/// `x += constant`, which unrolling folds into the rounds' addresses.
bool is_increment(const Instruction& instruction) {
    return instruction.opcode == "add" && instruction.operands.at(2).kind == ptx::Operand::Kind::integer &&
           instruction.operands[1].is_reg() && instruction.operands[0].index == instruction.operands[1].index;
}

/// Merges loads from one pointer that together fill an aligned piece of `bytes` bytes.
void merge_loads(const std::map<i64, const Instruction*>& by_offset, u32 bytes, KernelFacts& facts) {
    for (const auto& [offset, first] : by_offset) {
        if (offset % bytes != 0) continue;
        std::vector<const Instruction*> loads;
        i64 end = offset;
        for (auto next = by_offset.find(end); end < offset + bytes && next != by_offset.end();
             next = by_offset.find(end)) {
            if (facts.merged_into.contains(next->second)) break;
            loads.push_back(next->second);
            end += next->second->access_bytes();
        }
        if (loads.size() < 2 || end != offset + bytes) continue;
        for (const Instruction* load : loads) facts.merged_into[load] = first;
        facts.sites[first].bytes = bytes;
    }
}

/// Whether ptxas has the lanes of an integer atomic combine their values, so that one of them makes the update.
bool merges_lanes(const Instruction& atomic, const KernelFacts& facts) {
    const auto varies = [&](const ptx::Operand& operand) {
        return operand.is_reg() && facts.of_register[operand.index].varies;
    };
    const ptx::Operand& value = atomic.operands.back();
    const bool is_word = atomic.access_bytes() == 4;
    // Shared memory has an instruction that counts the lanes at each address.
    if (varies(atomic.address()))
        return atomic.space == Space::shared && is_word && !atomic.result_used && !value.is_reg() && value.bits == 1;
    if (atomic.has("add")) return is_word || !varies(value);
    return is_word && !atomic.result_used && !atomic.has("cas") && !atomic.has("exch") && !atomic.has("inc") &&
           !atomic.has("dec");
}

class PassageBuilder {
public:
    PassageBuilder(const Loop* loop, const KernelFacts& facts) : facts_(facts), is_in_loop_(loop != nullptr) {
        if (loop == nullptr) return;
        for (const u32 block : loop->blocks) {
            for (const Instruction& instruction : facts.flow.blocks[block].code) {
                if (instruction.is_access() && is_operand(instruction)) continue;
                for (const u32 result : instruction.results()) written_in_loop_.insert(result);
            }
        }
    }

    void add_round(const Stretch& stretch, bool is_last) {
        const std::optional<Instruction>& branch = facts_.flow.blocks[stretch.last].branch;
        const bool branches = branch && stretch.successors.size() == 2;
        const Instruction* test = branches ? facts_.of_register[inputs_of(*branch)[0]].writer() : nullptr;
        const u32 first_request = passage_.requests;
        wide_loads_.clear();
        for (const auto& [instruction, predicate] : instructions_of(stretch, facts_.flow)) {
            if (!is_last && (instruction == test || is_increment(*instruction))) continue;
            line_ = instruction->line;
            if (instruction->opcode == "nanosleep" ||
                (instruction->opcode == "mov" && instruction->operands[1].name.starts_with("%clock")))
                passage_.pause_line = line_;
            std::vector<u32> inputs = slots_of(inputs_of(*instruction));
            if (predicate) inputs.push_back(slot_of(*predicate));
            u32 out = instruction->is_access() ? add_access(*instruction, inputs, first_request)
                                               : add_computation(*instruction, inputs);
            for (const u32 result : instruction->results()) {
                // Under a predicate, the register may keep what it had.
                const bool may_keep = predicate && facts_.of_register[result].writers.size() > 1;
                slots_[result] = may_keep ? joined({out, slot_of(result)}) : out;
            }
        }
        if (branches && is_last) {
            line_ = branch->line;
            // Where the lanes may part, two more instructions set up and await their joining again.
            const bool may_part =
                facts_.of_register[inputs_of(*branch)[0]].varies && std::ranges::min(stretch.successors) > stretch.last;
            for (u32 count = 0; count < (may_part ? 2 : 0); ++count) emit(Unit::issue_only, {});
            tasks_[emit(Unit::branch, slots_of(inputs_of(*branch))) - first_slot()].is_last = true;
        }
    }

    Passage finish() {
        passage_.steps = schedule(tasks_, first_slot(), spare_registers(), facts_.gpu);
        for (const auto& [index, slot] : slots_) {
            if (facts_.outlives_stretch[index]) passage_.steps.push_back({.out = index + 1, .in = {slot}});
        }
        return std::move(passage_);
    }

private:
    /// The slots before this one are those of the PTX registers. Each step has one of its own.
    [[nodiscard]] u32 first_slot() const { return static_cast<u32>(facts_.of_register.size()) + 1; }

    /// Those that are left beside the values from earlier passages, and the stack pointer and two that ptxas keeps.
    [[nodiscard]] int spare_registers() const {
        constexpr int reserved = 3;
        std::set<u32> carried;
        for (const Task& task : tasks_) carried.insert(task.step.in.begin(), task.step.in.end());
        int spare = static_cast<int>(facts_.use.registers) - reserved;
        for (const u32 slot : carried) {
            if (slot > 0 && slot < first_slot())
                spare -= static_cast<int>(facts_.kernel.registers[slot - 1].bytes() / 4);
        }
        return std::max(spare, 2);
    }

    [[nodiscard]] u32 slot_of(u32 index) const {
        if (const auto found = slots_.find(index); found != slots_.end()) return found->second;
        return facts_.outlives_stretch[index] ? index + 1 : 0;
    }

    [[nodiscard]] std::vector<u32> slots_of(std::vector<u32> registers) const {
        for (u32& index : registers) index = slot_of(index);
        return registers;
    }

    static void tidy(std::vector<u32>& slots) {
        std::erase(slots, 0);
        std::ranges::sort(slots);
        slots.erase(std::ranges::unique(slots).begin(), slots.end());
    }

    /// Returns the slot of its result.
    u32 emit(Unit unit, std::vector<u32> inputs) {
        Step step{.unit = unit, .line = line_};
        tidy(inputs);
        while (inputs.size() > step.in.size()) {
            const auto rest = inputs.end() - std::ssize(step.in);
            *rest = emit(Unit::none, {rest, inputs.end()});
            inputs.erase(rest + 1, inputs.end());
        }
        std::ranges::copy(inputs, step.in.begin());
        step.out = first_slot() + static_cast<u32>(tasks_.size());
        tasks_.push_back({step});
        return step.out;
    }

    /// A slot that is ready when all of these are.
    u32 joined(std::vector<u32> slots) {
        tidy(slots);
        if (slots.size() > 1) return emit(Unit::none, slots);
        return slots.empty() ? 0 : slots[0];
    }

    u32 add_computation(const Instruction& instruction, std::vector<u32> inputs) {
        const ptx::Operand& divisor = instruction.operands.empty() ? ptx::Operand() : instruction.operands.back();
        const bool is_fixed = !divisor.is_reg() || (is_in_loop_ && !written_in_loop_.contains(divisor.index));
        const Recipe recipe = recipe_for(instruction, facts_.of_register, is_fixed);
        for (const Unit unit : recipe.beside) emit(unit, inputs);
        for (const Unit unit : recipe.chain) inputs = {emit(unit, inputs)};
        if (!recipe.chain.empty()) tasks_.back().is_last = instruction.opcode == "exit";
        return joined(inputs);
    }

    u32 add_access(const Instruction& access, const std::vector<u32>& inputs, u32 first_request) {
        // A constant takes no instruction of its own.
        if (is_operand(access)) return access.space == Space::constant ? 0 : emit(Unit::lookup, {});
        if (is_in_registers(access, facts_)) return emit(Unit::add, inputs);
        const auto merged = facts_.merged_into.find(&access);
        const Instruction& whole = merged == facts_.merged_into.end() ? access : *merged->second;
        if (const auto done = wide_loads_.find(&whole); done != wide_loads_.end()) return done->second;

        Unit unit = access.opcode == "ld" ? Unit::load : Unit::atomic;
        if (access.opcode == "st") unit = Unit::store;
        const u32 out = emit(unit, inputs);
        Task& task = tasks_.back();
        task.step.request = first_request + facts_.sites.at(&whole).request;
        task.access = &whole;
        task.pointer = access.address().is_reg() ? slot_of(access.address().index) : 0;
        ++passage_.requests;
        return wide_loads_[&whole] = out;
    }

    const KernelFacts& facts_;
    bool is_in_loop_;
    std::set<u32> written_in_loop_;
    Passage passage_;
    std::vector<Task> tasks_;
    std::map<u32, u32> slots_;  ///< By register: where its latest value is.
    std::map<const Instruction*, u32> wide_loads_;
    int line_ = 0;
};

}  // namespace

std::vector<std::pair<const Instruction*, std::optional<u32>>> instructions_of(const Stretch& stretch,
                                                                               const Flow& flow) {
    std::vector<std::pair<const Instruction*, std::optional<u32>>> instructions;
    for (const Stretch::Part& part : stretch.parts) {
        for (const Instruction& instruction : flow.blocks[part.block].code)
            instructions.emplace_back(&instruction, part.predicate);
    }
    return instructions;
}

void add_sites(const Stretch& stretch, KernelFacts& facts) {
    // Loads may merge if they have one pointer and one predicate, and nothing between them can change what they load.
    std::map<std::tuple<u32, u32, std::optional<u32>>, std::map<i64, const Instruction*>> neighbours;
    std::vector<const Instruction*> accesses;
    u32 changes = 0;
    for (const auto& [instruction, predicate] : instructions_of(stretch, facts.flow)) {
        if (instruction->opcode.starts_with("bar")) ++changes;
        if (!instruction->is_access() || is_operand(*instruction) || is_in_registers(*instruction, facts)) continue;
        accesses.push_back(instruction);
        const ptx::Operand& address = instruction->address();
        const bool is_float = warplens::is_float(instruction->types().at(0));
        facts.sites[instruction] = {.bytes = instruction->access_bytes(),
                                    .skips_l1 = instruction->skips_l1,
                                    .is_slow = is_float || instruction->has("cas"),
                                    .is_compare_and_swap = instruction->has("cas"),
                                    .is_swap_loop = (is_float || instruction->access_bytes() > 4) &&
                                                    !instruction->has("cas") && !instruction->has("exch"),
                                    .merges_lanes = !is_float && merges_lanes(*instruction, facts)};
        if (instruction->space != Space::shared) continue;
        if (instruction->opcode != "ld" || instruction->skips_l1) {
            ++changes;
        } else if (instruction->access_bytes() >= 4) {
            const i64 offset = address.is_reg() ? address.offset : static_cast<i64>(address.bits);
            neighbours[{address.is_reg() ? address.index : no_index, changes, predicate}].emplace(offset, instruction);
        }
    }
    for (const auto& [key, loads] : neighbours) {
        const u32 pointer = std::get<0>(key);
        for (const u32 bytes : {16U, 8U}) {
            if (pointer == no_index ||
                facts.of_register[pointer].zero_bits >= static_cast<u32>(std::countr_zero(bytes)))
                merge_loads(loads, bytes, facts);
        }
    }
    u32 requests = 0;
    for (const Instruction* access : accesses) {
        const auto merged = facts.merged_into.find(access);
        if (merged == facts.merged_into.end() || merged->second == access) facts.sites[access].request = requests++;
    }
}

Passage passage_for(const Stretch& stretch, const Loop* loop, u32 rounds, const KernelFacts& facts) {
    PassageBuilder builder(loop, facts);
    for (u32 round = 1; round <= rounds; ++round) builder.add_round(stretch, round == rounds);
    return builder.finish();
}

}  // namespace warplens::model
