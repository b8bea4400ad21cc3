#include "backends/emulator/decode/lanes.h"
#include "backends/emulator/decode/value_flow.h"
#include "compiler/passes/passes.h"

namespace warplens::emulator {
namespace {

using ptx::Instruction;
using ptx::Operand;

template <class T>
T named_by_modifier(const Builder& builder, std::initializer_list<std::pair<const char*, T>> choices) {
    for (const auto& [modifier, value] : choices) {
        if (builder.instruction().has(modifier)) return value;
    }
    builder.refuse(builder.instruction().mnemonic());
}

/// The feature that a learner would recognise behind an instruction that we lack.
Message feature_of(const Instruction& instruction) {
    static const std::set<std::string> texture{"tex", "tld4", "txq", "suld", "sust", "suq", "sured"};
    if (texture.contains(instruction.opcode)) return tr("surfaces, or textures outside a whole program");
    if (instruction.opcode == "mma") return tr("tensor cores through inline PTX. Use wmma");
    if (instruction.mnemonic().find("bf16") != std::string::npos) return "bfloat16";
    return tr("the PTX instruction {}", instruction.mnemonic());
}

std::array<Slot, 4> results_of(const Instruction& instruction) {
    std::array<Slot, 4> out{};
    size_t count = 0;
    for (const Operand& part : instruction.operands[0].parts()) out.at(count++) = Builder::result(part);
    return out;
}

Idiom idiom_of(const Instruction& instruction) {
    static const std::map<std::string, Idiom> idioms{
        {"not.pred", Idiom::negation},           {"add.s64", Idiom::sum},
        {"cvt.s64.s32", Idiom::signed_widening}, {"cvt.u64.u32", Idiom::unsigned_widening},
        {"shl.b64", Idiom::left_shift},          {"mul.lo.s64", Idiom::product},
        {"add.s32", Idiom::narrow_sum},          {"mul.lo.s32", Idiom::narrow_product},
        {"add.rn.f32", Idiom::float_sum},        {"mul.rn.f32", Idiom::float_product},
        {"setp.lt.s32", Idiom::signed_less},     {"setp.lt.u32", Idiom::unsigned_less}};
    const auto known = idioms.find(instruction.mnemonic());
    return known == idioms.end() ? Idiom::other : known->second;
}

ValueKind kind_computed_by(const Instruction& instruction) {
    static const std::map<std::string, ValueKind> kinds{{"mov", ValueKind::none},
                                                        {"add", ValueKind::sum},
                                                        {"mul", ValueKind::product},
                                                        {"mad", ValueKind::multiply_add},
                                                        {"fma", ValueKind::multiply_add}};
    const auto known = kinds.find(instruction.opcode);
    return known == kinds.end() ? ValueKind::other : known->second;
}

class Decoder {
public:
    Decoder(const ptx::Kernel& kernel, const BoundLaunch& bound, Detail detail)
        : kernel_(kernel),
          bound_(bound),
          detail_(detail),
          builder_(kernel, bound.launch()),
          flow_(kernel),
          label_at_(kernel.labels) {
        if (detail == Detail::stepping) decisions_ = ptx::decisions(kernel);
        if (detail == Detail::stopping) loop_steps_ = ptx::loop_steps(kernel);
        if (detail == Detail::checks) widened_products_ = ptx::widened_products(kernel);
    }

    Program run() {
        flow_.undefine_registers(builder_);
        for (size_t index = 0; index < kernel_.code.size(); ++index) {
            const Instruction& instruction = kernel_.code[index];
            builder_.begin(instruction);
            if (instruction.opcode == "label") {
                label_at_.at(instruction.operands[0].index) = static_cast<u32>(ops().size());
                noted_line_ = 0;
            } else if (!falls_through(index)) {
                note_before(index);
                check_integers(index);
                const size_t first = ops().size();
                decode(instruction);
                flow_.describe(index, std::span(ops()).subspan(first));
                if (ops().size() == first + 1) ops().back().idiom = idiom_of(instruction);
                if (detail_ == Detail::precise && ops().size() == first + 1) keep_precision(instruction, ops().back());
                if (detail_ == Detail::stopping && instruction.in_source && instruction.opcode == "setp")
                    note_test(index, Builder::result(instruction.operands[0].parts()[0]));
                if (detail_ == Detail::stepping && ops().size() > first) note_values(index);
                note_assignments(instruction);
            }
        }
        link_branches();
        fold_copies(builder_.program());
        if (detail_ == Detail::checks) drop_needless_checks(builder_.program());
        if (detail_ != Detail::stepping) fuse_ops(builder_.program());
        if (computes_only() || detail_ == Detail::maps) optimise(builder_.program());
        mark_steering(builder_.program());
        return std::move(builder_.program());
    }

private:
    std::vector<Op>& ops() { return builder_.program().ops; }

    [[nodiscard]] bool computes_only() const { return detail_ == Detail::values || detail_ == Detail::precise; }

    /// Debug PTX is full of jumps to the next instruction.
    [[nodiscard]] bool falls_through(size_t index) const {
        const std::vector<Instruction>& code = kernel_.code;
        if (code[index].opcode != "bra") return false;
        for (size_t next = index + 1; next < code.size() && code[next].opcode == "label"; ++next) {
            if (code[next].operands[0].index == code[index].operands[0].index) return true;
        }
        return false;
    }

    /// Turns labels into op indices, and marks the loops that may be waiting for another thread.
    void link_branches() {
        const auto watches_memory = [](const Op& op) { return op.code == OpCode::access && op.polls; };
        for (auto op = ops().begin(); op != ops().end(); ++op) {
            if (op->code != OpCode::branch) continue;
            op->target = label_at_.at(op->target);
            const auto start = ops().begin() + op->target;
            op->polls = start <= op && std::any_of(start, op, watches_memory);
            // A `return` jumps to the kernel's end. Exiting on its own line lets the barrier check tell the two apart.
            const auto next =
                std::find_if(start, ops().end(), [](const Op& it) { return it.code != OpCode::note_line; });
            const bool ends = next != ops().end() && next->code == OpCode::exit && next->guard == slot::discard;
            if (ends && op->guard == slot::discard && bound_.return_lines.contains(op->line)) op->code = OpCode::exit;
        }
    }

    Op& emit_note(OpCode code, size_t index) {
        Op& note = builder_.emit(code);
        note.place = {static_cast<u32>(index), kernel_.code[index].call_depth, loop_steps_.contains(index)};
        return note;
    }

    void note_test(size_t index, Slot result) { emit_note(OpCode::note_test, index).in[0] = result; }

    void note_before(size_t index) {
        if (detail_ != Detail::stepping && detail_ != Detail::stopping) return;
        const Instruction& instruction = kernel_.code[index];
        if (instruction.line != noted_line_ && instruction.opcode != "bra") {
            emit_note(OpCode::note_line, index).guard = slot::discard;
            noted_line_ = instruction.line;
        }
        if (!decisions_.contains(index)) return;
        const Slot condition = builder_.source(1, Scalar::u8);
        emit_note(OpCode::note_decision, index).in[0] = condition;
    }

    void check_integers(size_t index) {
        const Instruction& instruction = kernel_.code[index];
        if (detail_ != Detail::checks || !instruction.in_source || builder_.types().empty()) return;
        const Scalar type = builder_.types()[0];
        const bool divides = (instruction.opcode == "div" || instruction.opcode == "rem") && !is_float(type);
        if (!divides && !widened_products_.contains(index)) return;
        const std::array<Slot, 4> in{builder_.source(1, type), builder_.source(2, type)};
        Op& check = builder_.emit(OpCode::check_integers);
        check.fault = divides ? IntegerFault::division_by_zero : IntegerFault::wrapped_product;
        check.type = type;
        check.in = in;
    }

    void note_values(size_t index) {
        if (ops().back().code != OpCode::compute && ops().back().code != OpCode::compute_rounded) return;
        const Instruction& instruction = kernel_.code[index];
        const bool is_test = instruction.opcode == "setp";
        const std::array<Slot, 4> operands = operand_slots(instruction);
        for (const u32 result : instruction.results()) {
            Op& note = emit_note(OpCode::note_value, index);
            note.target = Builder::of_register(result);
            note.in = {note.target, operands[0], operands[1], operands[2]};
            note.makes = kind_computed_by(instruction);
            note.type = is_test ? Scalar::u8 : builder_.types().at(0);
            note.depends = operands;
        }
    }

    void note_assignments(const Instruction& instruction) {
        if (computes_only()) return;
        for (const u32 result : instruction.results()) {
            const auto [first, last] = kernel_.assigned_by_register.equal_range(result);
            for (auto entry = first; entry != last; ++entry) {
                const bool is_position = std::ranges::count(bound_.position, entry->second) > 0;
                if (!is_position && (detail_ == Detail::maps || detail_ == Detail::checks)) continue;
                Op& note = builder_.emit(OpCode::note_assignment);
                note.in[0] = Builder::of_register(result);
                note.target = entry->second;
            }
        }
    }

    void decode(const Instruction& instruction) {
        if (instruction.mnemonic().find("bf16") != std::string::npos) builder_.refuse(feature_of(instruction));
        if (instruction.is_access() && instruction.address().kind == Operand::Kind::storage) {
            decode_parameter(instruction);
        } else if (instruction.is_access()) {
            decode_access(instruction);
        } else if (!decode_control(instruction) && !decode_warp_call(instruction) && !decode_computation()) {
            builder_.refuse(feature_of(instruction));
        }
    }

    bool decode_computation() {
        if (builder_.types().empty()) return false;
        return decode_half(builder_) || decode_conversion(builder_) || decode_comparison(builder_) ||
               decode_bits(builder_) || decode_integer(builder_) || decode_float(builder_);
    }

    /// The launch's arguments are known, so loading one is moving a constant.
    void decode_parameter(const Instruction& load) {
        const Bytes& argument = *bound_.regions.at(load.address().index).contents;
        const Scalar type = load.types().at(0);
        auto offset = static_cast<u64>(load.address().offset);
        if (load.opcode != "ld" || offset > argument.size() || offset + load.access_bytes() > argument.size()) {
            builder_.refuse(tr("this access to a kernel parameter"));
        }
        for (const Operand& part : load.operands[0].parts()) {
            const u64 bits = load_bits(argument.data() + offset, size_of(type));
            const u64 value = is_signed(type) ? static_cast<u64>(sign_extend(bits, size_of(type))) : bits;
            builder_.emit(copy_lanes(), Builder::result(part), {builder_.constant(value)});
            offset += size_of(type);
        }
    }

    void decode_access(const Instruction& instruction) {
        if (instruction.access_bytes() > max_access_bytes) builder_.refuse(feature_of(instruction));
        const Scalar type = instruction.types().at(0);
        const bool ordered = instruction.has("relaxed") || instruction.has("acquire") || instruction.has("release");
        std::array<Slot, 4> in{};
        size_t inputs = 0;
        for (size_t index = instruction.address_index() + 1; index < instruction.operands.size(); ++index) {
            for (const Operand& part : instruction.operands[index].parts())
                in.at(inputs++) = builder_.source(part, type);
        }
        const Slot address = builder_.source(instruction.address(), Scalar::u64);
        if (instruction.has("release") || instruction.has("acq_rel")) builder_.emit(OpCode::fence);

        Op& op = builder_.emit(OpCode::access);
        op.in = in;
        op.address = address;
        op.offset = instruction.address().offset;
        op.type = type;
        op.width = static_cast<u8>(instruction.vector_width());
        op.is_block_scope = instruction.has("cta");
        op.result_used = instruction.result_used;
        op.starts_heap_block = instruction.starts_heap_block;
        op.extern_array = instruction.extern_array;
        op.polls = ordered || instruction.has("volatile") || instruction.has("cas") || instruction.has("exch");
        if (instruction.address_index() == 1) op.out = results_of(instruction);
        if (instruction.opcode == "ld") {
            op.access = ordered || instruction.seeds_cas ? AccessKind::atomic_read : AccessKind::read;
        } else if (instruction.opcode == "st") {
            op.access = ordered ? AccessKind::atomic : AccessKind::write;
            op.atomic = Atomic::exchange;
        } else {
            op.access = AccessKind::atomic;
            op.atomic = named_by_modifier<Atomic>(builder_, {{"noftz", Atomic::add_halves},
                                                             {"add", Atomic::add},
                                                             {"min", Atomic::minimum},
                                                             {"max", Atomic::maximum},
                                                             {"inc", Atomic::increment},
                                                             {"dec", Atomic::decrement},
                                                             {"and", Atomic::bit_and},
                                                             {"or", Atomic::bit_or},
                                                             {"xor", Atomic::bit_xor},
                                                             {"exch", Atomic::exchange},
                                                             {"cas", Atomic::compare_swap}});
        }
    }

    void decode_barrier(const Instruction& instruction) {
        const bool reduces = instruction.has("red");
        if (instruction.has("arrive") || instruction.operands.size() != (reduces ? 3 : 1)) {
            builder_.refuse(tr("barriers for part of a block"));
        }
        const Slot vote = reduces ? builder_.source(2, Scalar::u8) : slot::discard;
        Op& op = builder_.emit(OpCode::barrier);
        if (!reduces) return;
        op.in[0] = vote;
        op.out[0] = builder_.result();
        op.reduction = named_by_modifier<Reduction>(
            builder_, {{"popc", Reduction::count}, {"and", Reduction::all}, {"or", Reduction::any}});
    }

    bool decode_control(const Instruction& instruction) {
        const std::string& name = instruction.opcode;
        if (name == "bra") {
            builder_.emit(OpCode::branch).target = instruction.operands[0].index;
        } else if (name == "exit") {
            builder_.emit(OpCode::exit);
        } else if ((name == "bar" && !instruction.has("warp")) || name == "barrier") {
            decode_barrier(instruction);
        } else if (name == "membar" || name == "fence") {
            builder_.emit(OpCode::fence);
        } else if (name == "trap" || name == "stop") {
            builder_.emit(OpCode::stop).cause = name == "trap" ? StopCause::trap : StopCause::recursion;
        } else if (name == "assertfail") {
            Op& op = builder_.emit(OpCode::stop);
            op.cause = StopCause::assertion;
            op.in[0] = Builder::of_register(instruction.operands[0].index);
        } else if (name == "probe") {
            const std::array<Slot, 4> in{builder_.source(2, Scalar::u64), builder_.source(3, Scalar::u64)};
            Op& op = builder_.emit(OpCode::probe);
            op.out[0] = builder_.result();
            op.target = static_cast<u32>(instruction.operands[1].bits);
            op.in = in;
        } else if (name == "printf") {
            Op& op = builder_.emit(OpCode::print);
            op.out[0] = builder_.result();
            op.in = {Builder::of_register(instruction.operands[1].index),
                     Builder::of_register(instruction.operands[2].index)};
        } else {
            return name == "nanosleep";
        }
        return true;
    }

    bool decode_warp_call(const Instruction& instruction) {
        const std::string& name = instruction.opcode;
        if (name == "activemask") {
            builder_.emit(OpCode::active_mask).out[0] = builder_.result();
            return true;
        }
        Collective kind = Collective::sync;
        if (name == "shfl") {
            kind = named_by_modifier<Collective>(builder_, {{"up", Collective::up},
                                                            {"down", Collective::down},
                                                            {"bfly", Collective::butterfly},
                                                            {"idx", Collective::index}});
        } else if (name == "vote") {
            kind = named_by_modifier<Collective>(builder_, {{"all", Collective::all},
                                                            {"any", Collective::any},
                                                            {"uni", Collective::uniform},
                                                            {"ballot", Collective::ballot}});
        } else if (name == "match") {
            kind = instruction.has("all") ? Collective::match_all : Collective::match_any;
        } else if (name != "bar") {
            return false;
        }
        if (!instruction.has("sync")) builder_.refuse(tr("warp calls without _sync"));

        const size_t last = instruction.operands.size() - 1;
        std::array<Slot, 4> in{};
        for (size_t index = 1; index < last; ++index) in.at(index - 1) = builder_.source(index, Scalar::u32);
        in[3] = builder_.source(last, Scalar::u32);
        Op& op = builder_.emit(OpCode::collective);
        op.collective = kind;
        op.in = in;
        op.type = instruction.has("b64") ? Scalar::u64 : Scalar::u32;
        if (kind != Collective::sync) op.out = results_of(instruction);
        return true;
    }

    const ptx::Kernel& kernel_;
    const BoundLaunch& bound_;
    Detail detail_;
    Builder builder_;
    ValueFlow flow_;
    std::vector<u32> label_at_;
    std::set<size_t> decisions_;
    std::set<size_t> loop_steps_;
    std::set<size_t> widened_products_;
    int noted_line_ = 0;
};

}  // namespace

Program decode(const ptx::Kernel& kernel, const BoundLaunch& bound, Detail detail) try {
    return Decoder(kernel, bound, detail).run();
} catch (const std::out_of_range&) {
    throw ptx::malformed();
}

}  // namespace warplens::emulator
