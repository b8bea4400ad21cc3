// The sequences are those that ptxas 13 gives for Hopper, on the path that ordinary numbers take.
#include "model/code/recipes.h"
#include "base/text.h"

namespace warplens::model {
namespace {

using ptx::Instruction;
using ptx::Operand;

/// From a letter for each instruction.
Recipe spelled(std::string_view chain, std::string_view beside = "") {
    static const std::map<char, Unit> units{
        {'f', Unit::fp32},       {'i', Unit::integer}, {'m', Unit::multiply},     {'a', Unit::add},
        {'d', Unit::fp64},       {'s', Unit::special}, {'c', Unit::int_to_float}, {'w', Unit::double_conversion},
        {'-', Unit::issue_only}, {'l', Unit::lookup},  {'j', Unit::branch},       {'b', Unit::barrier},
        {'x', Unit::shuffle},    {'e', Unit::fence}};
    Recipe recipe;
    for (const char letter : chain) recipe.chain.push_back(units.at(letter));
    for (const char letter : beside) recipe.beside.push_back(units.at(letter));
    return recipe;
}

/// Whether one machine instruction does the work of both, as a fused multiply-add or a three-way addition does.
bool can_absorb(const Instruction& reader, const Instruction& writer) {
    const bool adds = among(reader.opcode, {"add", "sub"});
    if (is_floating(writer)) return writer.opcode == "mul" && adds && !writer.has("rn") && !reader.has("rn");
    if (among(writer.opcode, {"and", "or", "xor", "not"}))
        return among(reader.opcode, {"and", "or", "xor"}) ||
               (reader.opcode == "setp" && reader.operands[2].bits == 0 && !reader.operands[2].is_reg() &&
                (reader.has("eq") || reader.has("ne")));
    if (!adds || is_floating(reader)) return false;
    if (writer.opcode == "shl") return !writer.operands.at(2).is_reg();
    return writer.opcode == "mul" ? !writer.has("hi") : among(writer.opcode, {"add", "sub"});
}

/// The first of a reader's inputs that it can absorb. A scaled index is absorbed by each address that is made from it.
const Instruction* absorbed_by(const Instruction& reader, const std::vector<RegisterFacts>& facts) {
    for (const u32 input : reader.sources()) {
        const Instruction* writer = facts[input].writer();
        if (writer == nullptr || writer == &reader || !can_absorb(reader, *writer)) continue;
        if (facts[input].readers.size() == 1 || writer->has("wide") || writer->opcode == "shl") return writer;
    }
    return nullptr;
}

bool is_absorbed(const Instruction& instruction, const std::vector<RegisterFacts>& facts) {
    const std::vector<u32> results = instruction.results();
    return results.size() == 1 && absorbed_by(instruction, facts) == nullptr &&
           std::ranges::all_of(facts[results[0]].readers,
                               [&](const Instruction* reader) { return absorbed_by(*reader, facts) == &instruction; });
}

Recipe conversion_recipe(const Instruction& instruction) {
    const std::vector<Scalar> types = instruction.types();
    const Scalar to = types.at(0);
    const Scalar from = types.at(1);
    if (!is_floating(instruction)) return spelled(size_of(from) < 4 && is_signed(from) ? "i" : "");
    if (size_of(to) == 8 || size_of(from) == 8) return spelled("w");
    if (instruction.has("f16") || instruction.has("f16x2")) return spelled("i");
    if (!is_float(from)) return spelled(size_of(from) == 4 ? "c" : "s");
    const bool rounds =
        instruction.has("rni") || instruction.has("rzi") || instruction.has("rmi") || instruction.has("rpi");
    return spelled(rounds ? "s" : "f");
}

Recipe float_recipe(const Instruction& instruction, bool has_fixed_divisor) {
    if (among(instruction.opcode, {"neg", "abs"})) return {};
    if (instruction.has("f64")) {
        if (instruction.has("approx")) return spelled("s");
        if (instruction.opcode == "div")
            return has_fixed_divisor ? spelled("dddfij", "i--") : spelled("sddddddddfij", "ia--");
        if (among(instruction.opcode, {"sqrt", "rcp"})) return spelled("sddddddj", "dia--");
        return among(instruction.opcode, {"selp", "min", "max", "copysign"}) ? spelled("i", "i") : spelled("d");
    }
    if (instruction.has("approx") || instruction.has("full")) {
        // Unless tiny numbers may be flushed to zero, they are scaled before and after.
        if (among(instruction.opcode, {"div", "sin", "cos"})) return spelled("fs", instruction.has("ftz") ? "" : "f");
        return instruction.has("ftz") || instruction.opcode == "tanh" ? spelled("s") : spelled("ifsf");
    }
    if (instruction.opcode == "div") return has_fixed_divisor ? spelled("fffj", "iff--") : spelled("sfffffj", "i--");
    if (among(instruction.opcode, {"sqrt", "rcp"})) return spelled("sjfff", "aif--");
    return spelled(among(instruction.opcode, {"setp", "set", "selp", "min", "max", "copysign", "testp"}) ? "i" : "f");
}

Recipe integer_division_recipe(const Instruction& instruction, bool has_fixed_divisor) {
    if (size_of(instruction.types().at(0)) == 8)
        return spelled("jwswmmmmaammmmaammmiaiaij", "mmmmmmmmmmmmaaaaaaaaaaiiiiiiiiiiiiii");
    const bool has_sign = is_signed(instruction.types().at(0));
    if (has_fixed_divisor) return spelled("mmiaia", has_sign ? "aiiiia" : "ai");
    return spelled("ssasammmmiaia", has_sign ? "aaaiiiiiiia" : "aaaii");
}

/// ptxas keeps pointers into shared memory in 32 bits, and folds a constant into the access itself.
Recipe wide_sum_recipe(const Instruction& sum, const std::vector<RegisterFacts>& facts) {
    const RegisterFacts& result = facts[sum.results().at(0)];
    if (absorbed_by(sum, facts) != nullptr) return spelled("m");
    const bool is_narrow = std::ranges::any_of(result.readers, [](const Instruction* reader) {
        return reader->space == Space::shared || reader->space == Space::local;
    });
    return spelled(is_narrow ? "a" : "aa");
}

Recipe integer_recipe(const Instruction& instruction, const std::vector<RegisterFacts>& facts, bool has_fixed_divisor) {
    const bool is_wide = !instruction.types().empty() && size_of(instruction.types()[0]) == 8;
    if (among(instruction.opcode, {"div", "rem"})) return integer_division_recipe(instruction, has_fixed_divisor);
    if (among(instruction.opcode, {"popc", "clz", "bfind", "brev"})) return spelled("s");
    if (among(instruction.opcode, {"mul", "mad", "dp4a", "dp2a", "mul24", "mad24"}))
        return is_wide ? spelled("mma", "m") : spelled("m");
    if (among(instruction.opcode, {"add", "sub", "neg"}))
        return is_wide ? wide_sum_recipe(instruction, facts) : spelled("a");
    if (among(instruction.opcode, {"shl", "selp"}) && !is_wide) return spelled("a");
    return spelled("i", is_wide ? "i" : "");
}

/// Most moves vanish when registers are allocated.
Recipe move_recipe(const Instruction& move, const std::vector<RegisterFacts>& facts) {
    const Operand& source = move.operands[1];
    if (source.name.starts_with("%tid") || source.name.starts_with("%ctaid") || source.name == "%laneid")
        return spelled("l");
    if (source.kind == Operand::Kind::special) return spelled("", "-");
    const bool sets_variable =
        !source.is_reg() && move.operands[0].is_reg() && facts[move.operands[0].index].writers.size() > 1;
    return spelled(sets_variable ? "a" : "");
}

}  // namespace

bool is_floating(const Instruction& instruction) {
    return std::ranges::any_of(instruction.modifiers, [](const std::string& modifier) {
        return modifier == "f32" || modifier == "f64" || modifier.starts_with("f16");
    });
}

Recipe recipe_for(const Instruction& instruction, const std::vector<RegisterFacts>& facts, bool has_fixed_divisor) {
    if (instruction.opcode == "mov") return move_recipe(instruction, facts);

    if (among(instruction.opcode, {"bar", "barrier"})) return spelled(instruction.has("warp") ? "-" : "b");
    if (among(instruction.opcode, {"membar", "fence"})) return spelled(instruction.has("cta") ? "-" : "e");
    if (among(instruction.opcode, {"shfl", "match"})) return spelled("x");
    if (instruction.opcode == "vote") return spelled("i");
    if (instruction.types().empty()) return spelled("-");
    if (instruction.opcode == "cvt") return conversion_recipe(instruction);
    // Each comparison can combine its result with an earlier one.
    if (instruction.has("pred") || is_absorbed(instruction, facts)) return {};
    return is_floating(instruction) ? float_recipe(instruction, has_fixed_divisor)
                                    : integer_recipe(instruction, facts, has_fixed_divisor);
}

u32 operations_of(const Instruction& instruction, const std::vector<RegisterFacts>& facts) {
    const bool is_on_data = std::ranges::any_of(instruction.sources(), [&](u32 input) { return facts[input].is_data; });
    if (!is_floating(instruction) && !is_on_data) return 0;
    const u32 values = instruction.has("f16x2") ? 2 : 1;
    if (among(instruction.opcode, {"fma", "mad"})) return 2 * values;
    return among(instruction.opcode, {"add", "sub", "mul", "div", "rem", "min", "max", "shr", "sqrt", "rcp", "rsqrt",
                                      "ex2", "lg2", "sin", "cos", "tanh", "atom", "red"})
               ? values
               : 0;
}

}  // namespace warplens::model
