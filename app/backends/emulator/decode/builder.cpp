#include "backends/emulator/decode/builder.h"

#include "backends/emulator/decode/lanes.h"

namespace warplens::emulator {

using Kind = ptx::Operand::Kind;

Builder::Builder(const ptx::Kernel& kernel, const LaunchConfig& launch) : launch_(launch) {
    program_.slots += static_cast<u32>(kernel.registers.size());
}

void Builder::begin(const ptx::Instruction& instruction) {
    instruction_ = &instruction;
    types_ = instruction.types();
    temporaries_used_ = 0;
}

void Builder::refuse(const Message& what) const {
    if (instruction_->line == 0) throw InputError(tr("warplens does not support {}", what));
    throw InputError(tr("line {}: warplens does not support {}", instruction_->line, what));
}

Slot Builder::constant(u64 bits) {
    const auto [entry, fresh] = constants_.try_emplace(bits, program_.slots);
    if (fresh) program_.constants.emplace_back(program_.slots++, bits);
    return entry->second;
}

Slot Builder::temporary() {
    if (temporaries_used_ == temporaries_.size()) temporaries_.push_back(program_.slots++);
    return temporaries_[temporaries_used_++];
}

Slot Builder::special(const std::string& name) {
    const size_t dot = name.find('.');
    const std::string base = name.substr(0, dot);
    const u32 axis = dot == std::string::npos ? 0 : static_cast<u32>(name.back() - 'x') % 3;
    if (base == "%tid") return slot::thread_index + axis;
    if (base == "%ctaid") return slot::block_index + axis;
    if (base == "%ntid") return constant(launch_.block[axis]);
    if (base == "%nctaid") return constant(launch_.grid[axis]);
    if (base == "%laneid") return slot::lane;
    if (base == "%warpid") return slot::warp;
    // Cooperative groups ask for the total, for scratch space that only larger groups use.
    if (base == "%dynamic_smem_size" || base == "%total_smem_size") return constant(launch_.shared_bytes);
    // The emulator is a GPU with one SM.
    if (base == "%smid" || base.starts_with("%envreg")) return constant(0);
    if (base == "%nsmid") return constant(1);
    if (base == "%lanemask_eq") return compute(lift([](u32 lane) { return lane_bit(lane); }), {slot::lane});
    if (base == "%lanemask_lt") return compute(lift([](u32 lane) { return lane_bit(lane) - 1; }), {slot::lane});
    if (base == "%lanemask_le") return compute(lift([](u32 lane) { return 2 * lane_bit(lane) - 1; }), {slot::lane});
    if (base == "%lanemask_ge") return compute(lift([](u32 lane) { return 0 - lane_bit(lane); }), {slot::lane});
    if (base == "%lanemask_gt") return compute(lift([](u32 lane) { return 0 - 2 * lane_bit(lane); }), {slot::lane});
    if (base != "%clock" && base != "%clock64" && base != "%globaltimer") refuse(tr("the special register {}", name));
    const Slot time = temporary();
    emit(OpCode::clock).out[0] = time;
    return time;
}

Slot Builder::source(const ptx::Operand& operand, Scalar type) {
    switch (operand.kind) {
    case Kind::reg:
        if (operand.negated) return compute(lift([](bool value) { return !value; }), {of_register(operand.index)});
        return of_register(operand.index);
    case Kind::integer: return constant(operand.bits);
    case Kind::special: return special(operand.name);
    case Kind::real: {
        const Scalar written = operand.name.starts_with("0f") ? Scalar::f32 : Scalar::f64;
        return constant(is_float(type) && type != written ? bits_of(type, to_double(written, operand.bits))
                                                          : operand.bits);
    }
    default: refuse(tr("this form of {}", instruction_->mnemonic()));
    }
}

Op& Builder::emit(OpCode code) {
    Op op{.code = code, .line = instruction_->line};
    if (instruction_->guard) {
        op.guard = of_register(instruction_->guard->index);
        op.guard_negated = instruction_->guard->negated;
    }
    return program_.ops.emplace_back(op);
}

void Builder::emit(Compute compute, Slot out, std::initializer_list<Slot> in, int rounding) {
    if (compute == nullptr) refuse(instruction_->mnemonic());
    Op& op = emit(rounding == FE_TONEAREST ? OpCode::compute : OpCode::compute_rounded);
    op.compute = compute;
    op.rounding = rounding;
    op.out[0] = out;
    std::ranges::copy(in, op.in.begin());
}

Slot Builder::compute(Compute compute, std::initializer_list<Slot> in, int rounding) {
    const Slot out = temporary();
    emit(compute, out, in, rounding);
    return out;
}

void Builder::emit_plain(Compute compute, Scalar type) {
    std::array<Slot, 4> in{};
    for (size_t index = 1; index < instruction_->operands.size() && index <= in.size(); ++index) {
        in[index - 1] = source(index, type);
    }
    emit(compute, result(), {in[0], in[1], in[2], in[3]});
}

}  // namespace warplens::emulator
