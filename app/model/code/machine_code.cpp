#include "model/code/passage.h"
#include "model/code/recipes.h"

namespace warplens::model {
namespace {

using ptx::Instruction;
using ptx::Operand;

/// The registers that some stretch reads before it has written them.
std::vector<bool> outliving_registers(const std::vector<Stretch>& stretches, const KernelFacts& facts) {
    std::vector<bool> outlives(facts.of_register.size());
    for (const Stretch& stretch : stretches) {
        std::set<u32> written;
        const auto read = [&](const Instruction& instruction) {
            for (const u32 input : inputs_of(instruction))
                outlives[input] = outlives[input] || !written.contains(input);
        };
        for (const auto& [instruction, predicate] : instructions_of(stretch, facts.flow)) {
            read(*instruction);
            for (const u32 result : instruction->results()) {
                if (!predicate || facts.of_register[result].writers.size() == 1) written.insert(result);
            }
        }
        if (const auto& branch = facts.flow.blocks[stretch.last].branch) read(*branch);
    }
    return outlives;
}

/// Loops are listed by their headers, so the last that holds a block is the innermost.
const Loop* innermost_loop(const Flow& flow, u32 block) {
    const auto found = std::find_if(flow.loops.rbegin(), flow.loops.rend(),
                                    [&](const Loop& loop) { return loop.blocks.contains(block); });
    return found == flow.loops.rend() ? nullptr : &*found;
}

u32 depth_inside(const Flow& flow, const Loop& loop) {
    u32 deepest = 0;
    for (const u32 block : loop.blocks) {
        const auto depth = std::ranges::count_if(
            flow.loops, [&](const Loop& inner) { return inner.header > loop.header && inner.blocks.contains(block); });
        deepest = std::max(deepest, static_cast<u32>(depth));
    }
    return deepest;
}

bool is_integer_test(const Instruction& instruction) {
    return instruction.opcode == "setp" && instruction.operands.size() == 3 && instruction.operands[0].is_reg() &&
           !is_float(instruction.types().at(0));
}

/// The comparisons that a predicate is made of.
std::vector<const Instruction*> tests_behind(u32 predicate, const KernelFacts& facts) {
    constexpr size_t most = 16;
    std::vector<const Instruction*> tests;
    std::vector<u32> predicates{predicate};
    for (size_t next = 0; next < std::min(predicates.size(), most); ++next) {
        const Instruction* writer = facts.of_register[predicates[next]].writer();
        if (writer == nullptr) continue;
        if (writer->opcode == "setp") tests.push_back(writer);
        if (writer->has("pred")) std::ranges::copy(writer->sources(), std::back_inserter(predicates));
    }
    return tests;
}

std::map<const Instruction*, Counter> find_counters(const KernelFacts& facts) {
    std::map<const Instruction*, Counter> counters;
    for (u32 number = 0; number < facts.flow.loops.size(); ++number) {
        const Loop& loop = facts.flow.loops[number];
        std::vector<const Instruction*> tests;
        std::set<u32> written;
        for (const u32 index : loop.blocks) {
            const BasicBlock& block = facts.flow.blocks[index];
            for (const Instruction& instruction : block.code) {
                if (!instruction.is_access())
                    std::ranges::copy(instruction.results(), std::inserter(written, written.end()));
            }
            if (!block.branch || (loop.blocks.contains(block.taken) && loop.blocks.contains(block.next))) continue;
            std::ranges::copy(tests_behind(inputs_of(*block.branch)[0], facts), std::back_inserter(tests));
        }
        for (const Instruction* test : tests) {
            if (is_integer_test(*test))
                counters[test] = {number,
                                  size_of(test->types()[0]),
                                  depth_inside(facts.flow, loop),
                                  tests.size() == 1,
                                  {written.begin(), written.end()}};
        }
    }
    return counters;
}

/// NVVM has unrolled a loop with a constant step once already. ptxas does so again, if the loop is short.
u32 rounds_to_unroll(const Stretch& stretch, const Passage& passage, const KernelFacts& facts) {
    constexpr size_t longest_unrolled = 48;
    const u32 first = stretch.parts[0].block;
    const std::optional<Instruction>& branch = facts.flow.blocks[stretch.last].branch;
    if (!branch || std::ranges::count(stretch.successors, first) == 0 || facts.flow.blocks[first].stays_rolled)
        return 1;
    const Instruction* test = facts.of_register[inputs_of(*branch)[0]].writer();
    if (test == nullptr || !is_integer_test(*test)) return 1;
    const std::vector<u32> compared = test->sources();
    const bool has_constant_step = std::ranges::any_of(instructions_of(stretch, facts.flow), [&](const auto& part) {
        const Instruction& sum = *part.first;
        return sum.opcode == "add" && !sum.operands.at(2).is_reg() &&
               std::ranges::count(compared, sum.operands[0].index) > 0;
    });
    const auto branches = std::ranges::count(passage.steps, Unit::branch, &Step::unit);
    if (!has_constant_step || branches > 1) return 1;
    const size_t length = passage.steps.size() - std::ranges::count(passage.steps, Unit::none, &Step::unit);
    return length <= longest_unrolled ? 4 : 1;
}

void add_passages(const std::vector<Stretch>& stretches, const KernelFacts& facts, MachineCode& code) {
    code.passages.resize(stretches.size());
    for (size_t index = 0; index < stretches.size(); ++index) {
        const Stretch& stretch = stretches[index];
        const Loop* around = innermost_loop(facts.flow, stretch.parts[0].block);
        Passage passage = passage_for(stretch, around, 1, facts);
        passage.rounds = rounds_to_unroll(stretch, passage, facts);
        if (passage.rounds > 1) {
            passage.unrolled = static_cast<u32>(code.passages.size());
            code.passages.push_back(passage_for(stretch, around, passage.rounds, facts));
        }
        for (u32 number = 0; number < facts.flow.loops.size(); ++number) {
            const Loop& loop = facts.flow.loops[number];
            if (!loop.blocks.contains(stretch.last) && std::ranges::count(stretch.successors, loop.header) > 0)
                passage.starts_loops.push_back(number);
        }
        code.passages[index] = std::move(passage);
    }
    for (const Passage& passage : code.passages)
        code.slots = std::max(code.slots, static_cast<u32>(facts.of_register.size() + 1 + passage.steps.size()));
}

/// ptxas tells how much it spills, and not where. So each passage gets its share, by its length.
void add_spills(RegisterUse use, size_t stretches, MachineCode& code) {
    if (use.spill_stores + use.spill_loads == 0) return;
    size_t length = 0;
    for (const Passage& passage : std::span(code.passages).first(stretches)) length += passage.steps.size();
    for (Passage& passage : code.passages) {
        std::vector<Step> steps;
        for (size_t index = 0; index < passage.steps.size(); ++index) {
            for (const auto& [unit, count] : {std::pair{Unit::store, use.spill_stores}, {Unit::load, use.spill_loads}})
                steps.insert(steps.end(), (index + 1) * count / length - index * count / length,
                             {.unit = unit, .line = passage.steps[index].line});
            steps.push_back(passage.steps[index]);
        }
        passage.steps = std::move(steps);
    }
}

Piece piece_for(const BasicBlock& block, const KernelFacts& facts) {
    Piece piece;
    for (const Instruction& instruction : block.code) {
        if (instruction.opcode == "mov" || instruction.opcode == "exit") continue;
        ++piece.instructions;
        piece.line = instruction.line;
        const u32 operations = operations_of(instruction, facts.of_register);
        piece.operations += operations;
        piece.float_operations += is_floating(instruction) ? operations : 0;
        piece.double_operations += instruction.has("f64") ? operations : 0;
    }
    return piece;
}

Instruction with_time_probed(const Instruction& instruction) {
    const auto probe = [&](const Operand& result, u32 number, const Operand& value) {
        return Instruction{.opcode = "probe",
                           .operands = {result, Operand::integer(number), value, value},
                           .guard = instruction.guard};
    };
    if (instruction.opcode == "nanosleep") return probe({}, sleep_probe, instruction.operands.at(0));
    const std::string source = instruction.opcode == "mov" ? instruction.operands[1].name : "";
    if (source == "%globaltimer") return probe(instruction.operands[0], timer_probe, Operand::integer(0));
    return source == "%clock" || source == "%clock64" ? probe(instruction.operands[0], clock_probe, Operand::integer(0))
                                                      : instruction;
}

/// Writes the blocks out again, each under its own number as a label.
void add_probed_code(const std::vector<Stretch>& stretches, const KernelFacts& facts, MachineCode& code) {
    const std::map<const Instruction*, Counter> counters = find_counters(facts);
    std::vector<Instruction>& out = code.probed.code;
    auto stretch = stretches.begin();
    for (u32 index = 0; index < facts.flow.blocks.size(); ++index) {
        const BasicBlock& block = facts.flow.blocks[index];
        out.push_back({.opcode = "label", .operands = {Operand::label(index)}});
        Piece& piece = code.pieces.emplace_back(piece_for(block, facts));
        if (stretch != stretches.end() && stretch->parts[0].block == index)
            piece.passage = static_cast<u32>(stretch++ - stretches.begin());
        const Operand zero = Operand::integer(0);
        out.push_back({.opcode = "probe", .operands = {{}, Operand::integer(index), zero, zero}});
        for (const Instruction& instruction : block.code) {
            out.push_back(with_time_probed(instruction));
            if (instruction.is_access() && instruction.address().kind != Operand::Kind::storage)
                code.sites.push_back(facts.sites.contains(&instruction) ? facts.sites.at(&instruction) : Site{});
            if (const auto counter = counters.find(&instruction); counter != counters.end()) {
                const std::vector<Operand>& operands = instruction.operands;
                out.push_back({.opcode = "probe",
                               .operands = {{},
                                            Operand::integer(facts.flow.blocks.size() + code.counters.size()),
                                            operands[1],
                                            operands[2]}});
                code.counters.push_back(counter->second);
            }
        }
        if (block.branch) {
            out.push_back(*block.branch);
            out.back().operands = {Operand::label(block.taken)};
        }
        out.push_back(block.next == no_index ? Instruction{.opcode = "exit"}
                                             : Instruction{.opcode = "bra", .operands = {Operand::label(block.next)}});
    }
    code.probed.labels = static_cast<u32>(facts.flow.blocks.size());
}

}  // namespace

MachineCode machine_code_of(const ptx::Kernel& kernel, RegisterUse use, const Gpu& gpu) {
    const Flow flow = flow_of(kernel);
    const std::vector<Stretch> stretches = stretches_of(flow);
    KernelFacts facts{kernel, flow, gpu, use, register_facts(flow, kernel.registers.size())};
    facts.outlives_stretch = outliving_registers(stretches, facts);
    for (const Stretch& stretch : stretches) add_sites(stretch, facts);

    MachineCode code{
        .probed = {.registers = kernel.registers}, .loops = static_cast<u32>(flow.loops.size()), .use = use};
    add_passages(stretches, facts, code);
    add_spills(use, stretches.size(), code);
    add_probed_code(stretches, facts, code);
    return code;
}

}  // namespace warplens::model
