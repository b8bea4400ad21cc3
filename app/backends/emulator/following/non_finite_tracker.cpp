#include "backends/emulator/following/non_finite_tracker.h"

#include <cmath>

#include "compiler/kernel_cache.h"

namespace warplens::emulator {
namespace {

bool only_moves(const ptx::Instruction& instruction) {
    return instruction.opcode == "mov" || instruction.opcode == "selp";
}

/// As the source would write it.
std::string arithmetic_text(const std::string& opcode, const std::array<std::string, 3>& operands) {
    static const std::map<std::string, std::string> signs{{"add", "+"}, {"atom", "+"}, {"red", "+"},
                                                          {"sub", "-"}, {"mul", "*"},  {"div", "/"}};
    if (signs.contains(opcode)) return fmt::format("{} {} {}", operands[0], signs.at(opcode), operands[1]);
    if (opcode == "fma") return fmt::format("{} * {} + {}", operands[0], operands[1], operands[2]);
    if (opcode == "rcp") return "1 / " + operands[0];
    return fmt::format("{}({})", opcode == "cvt" ? "float" : opcode, operands[0]);
}

}  // namespace

void NonFiniteStores::accessed(const Access& access) {
    if (!writes(access.kind)) return;
    const Scalar type = bound_.regions[access.region].shape.type;
    for (const u32 lane : Lanes{access.valid()})
        has_seen_one_ |= non_finite_in(type, std::span(access.data[lane]).first(access.bytes)).contains(kind_);
}

NonFiniteTracker::NonFiniteTracker(const Program& program, const BoundLaunch& bound, NonFinite wanted,
                                   std::function<void()> when_found)
    : program_(program),
      bound_(bound),
      wanted_(wanted),
      when_found_(std::move(when_found)),
      tags_(size_t{bound.launch().block_warps()} * program.slots * warp_size) {
    // logf gives its NaN as a constant, after looking at its argument. numeric_limits gives one without.
    bool has_begun = false;
    for (const ptx::Instruction& it : bound.kernel->flat.code) {
        const bool works_on_float = (it.has("f32") || it.has("f64")) && !only_moves(it) && !it.is_access();
        has_begun = !it.in_source && (has_begun || works_on_float);
        is_in_function_.push_back(has_begun);
    }
}

NonFiniteTracker::Operands NonFiniteTracker::operands_of(const Warp& warp, const Op& note, u32 lane) {
    const ptx::Instruction& instruction = bound_.kernel->flat.code[note.place.instruction];
    const Scalar type = instruction.types().back();
    Operands operands;
    for (size_t index = 0; index < operands.size() && index + 1 < instruction.operands.size(); ++index) {
        const ptx::Operand& operand = instruction.operands[index + 1];
        if (operand.kind == ptx::Operand::Kind::real) {
            operands[index].value = to_double(operand.name.starts_with("0f") ? Scalar::f32 : Scalar::f64, operand.bits);
        } else if (operand.is_reg()) {
            operands[index] = {to_double(type, warp.registers[note.in[index + 1]][lane]),
                               tag_of(warp, note.depends[index], lane)};
        }
    }
    return operands;
}

NonFiniteTracker::Tag NonFiniteTracker::tag_for(Birth operation, bool is_in_function) {
    constexpr size_t most_births = size_t{1} << 21;
    std::optional<Tag> inherited;
    for (const Operand& operand : operation.operands) {
        // What a function holds as a constant of its own is part of its working.
        if (std::isfinite(operand.value) || (is_in_function && operand.tag == untagged)) continue;
        const Tag tag = std::max(operand.tag, given);
        if (std::isnan(operand.value) == std::isnan(operation.result)) {
            inherited = std::max(inherited.value_or(given), tag);
        } else {
            operation.cause = std::max(operation.cause, tag);
        }
    }
    if (inherited) return *inherited;
    if (births_.size() == most_births) return given;
    births_.push_back(operation);
    return static_cast<Tag>(births_.size() - 1);
}

void NonFiniteTracker::computed(const Warp& warp, const Op& note, Mask lanes) {
    const ptx::Instruction& instruction = bound_.kernel->flat.code[note.place.instruction];
    const bool moves_bits = !is_float(note.type) && only_moves(instruction);
    for (const u32 lane : Lanes{origin_ ? 0 : lanes}) {
        const double result = is_float(note.type) ? to_double(note.type, warp.registers[note.in[0]][lane]) : 0;
        Tag tag =
            moves_bits ? std::max(tag_of(warp, note.depends[0], lane), tag_of(warp, note.depends[1], lane)) : untagged;
        if (!std::isfinite(result)) {
            const Birth operation{
                {warp.lane_zero + lane, note.line}, &instruction, operands_of(warp, note, lane), result};
            tag = tag_for(operation, is_in_function_[note.place.instruction]);
        }
        tag_of(warp, note.target, lane) = tag;
    }
}

void NonFiniteTracker::moved(const Warp& warp, const Op& op, const Access& access) {
    static const ptx::Instruction atomic_sum{.opcode = "atom", .in_source = true};
    const Region& region = bound_.regions[access.region];
    for (const u32 lane : Lanes{origin_ ? 0 : access.valid()}) {
        const u64 owner = region.space == Space::local ? warp.index * warp_size + lane : 0;
        for (u32 part = 0; part < op.width; ++part) {
            const u64 skip = u64{part} * access.component_bytes;
            const u64 key = (u64{access.region} << address::region_shift) + owner * limits::local_bytes +
                            access.offset[lane] + skip;
            const auto held = memory_.find(key);
            const Tag held_tag = held == memory_.end() ? given : held->second;
            if (!writes(access.kind)) {
                tag_of(warp, op.out[part], lane) = held_tag;
                continue;
            }
            const bool is_number = is_float(region.shape.type) && size_of(region.shape.type) == access.component_bytes;
            const double value = is_number ? number_at(region.shape.type, &access.data[lane][skip]) : 0;
            Tag tag = tag_of(warp, op.in[part], lane);
            if (access.kind == AccessKind::atomic && is_float(op.type) && !std::isfinite(value)) {
                const Operands operands{{{to_double(op.type, warp.registers[op.out[0]][lane]), held_tag},
                                         {to_double(op.type, warp.registers[op.in[0]][lane]), tag}}};
                tag = tag_for({{warp.lane_zero + lane, op.line}, &atomic_sum, operands, value}, false);
            }
            if (tag > given || held != memory_.end()) memory_[key] = std::max(tag, given);
            if (region.space != Space::global || tag <= given || non_finite_kind(value) != wanted_) continue;
            const Tag cause = births_[tag].cause;
            origin_ = {step_of(tag), cause > given ? std::optional(step_of(cause)) : std::nullopt, cause == given};
            return when_found_();
        }
    }
}

void NonFiniteTracker::exchange(const Warp& warp, Mask group) {
    std::array<Tag, warp_size> offered{};
    for (const u32 lane : Lanes{group}) offered[lane] = tag_of(warp, program_.ops[warp.pc[lane]].in[0], lane);
    for (const u32 lane : Lanes{group}) {
        const Op& op = program_.ops[warp.pc[lane]];
        if (is_shuffle(op.collective))
            tag_of(warp, op.out[0], lane) = offered[shuffle_source(warp, op, lane).value_or(lane)];
    }
}

NonFiniteStep NonFiniteTracker::step_of(Tag tag) const {
    const Birth& birth = births_[tag];
    const std::string& opcode = birth.instruction->opcode;
    std::array<std::string, 3> operands;
    std::ranges::transform(birth.operands, operands.begin(), [](const Operand& operand) {
        return format_value(Scalar::f64, bits_of(Scalar::f64, operand.value));
    });
    // A root is a whole function in one instruction.
    const bool is_plain = birth.instruction->in_source || opcode == "sqrt" || opcode == "rsqrt";
    return {.at = birth.at,
            .result = birth.result,
            .arithmetic = is_plain ? arithmetic_text(opcode, operands) : "",
            .divides_by_zero = (opcode == "div" && birth.operands[1].value == 0) ||
                               ((opcode == "rcp" || opcode == "rsqrt") && birth.operands[0].value == 0)};
}

}  // namespace warplens::emulator
