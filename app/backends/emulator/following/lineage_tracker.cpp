#include "backends/emulator/following/lineage_tracker.h"

namespace warplens::emulator {

LineageTracker::LineageTracker(const Program& program, const BoundLaunch& bound, const Trace& trace)
    : program_(program), bound_(bound), trace_(trace), warps_(bound.launch().block_warps()) {}

ValueId LineageTracker::id_in(u32 rank, Slot slot) const {
    const auto& registers = warps_[rank / warp_size].registers;
    const auto found = registers.find(slot);
    return found == registers.end() ? no_value : found->second.ids[rank % warp_size];
}

void LineageTracker::set(u32 rank, Slot slot, ValueId id) {
    auto& registers = warps_[rank / warp_size].registers;
    if (slot == slot::discard || (id == no_value && !registers.contains(slot))) return;
    Register& target = registers[slot];
    const u32 lane = rank % warp_size;
    target.ids[lane] = id;
    target.followed = id == no_value ? target.followed & ~lane_bit(lane) : target.followed | lane_bit(lane);
}

ValueId LineageTracker::add(u32 rank, Value value) {
    if (lineage_.values.size() >= limits::lineage_values) {
        lineage_.truncated = true;
        return no_value;
    }
    value.rank = static_cast<u16>(rank);
    value.warp_syncs = warps_[rank / warp_size].syncs;
    value.barriers = lineage_.barriers;
    value.step = static_cast<u32>(trace_.steps.size());
    lineage_.values.push_back(value);
    return lineage_.end_id() - 1;
}

ValueId LineageTracker::join(u32 rank, ValueId one, ValueId other) {
    if (one == no_value) return other;
    if (other == no_value || other == one) return one;
    return add(rank, {{one, other}, ValueKind::other, lineage_[one].type, 0, lineage_[one].bits});
}

void LineageTracker::barrier_released() {
    ++lineage_.barriers;
    for (WarpState& warp : warps_) warp.syncs = 0;
}

void LineageTracker::computed(const Warp& warp, const Op& note, Mask lanes) {
    static const Register nothing;
    auto& registers = warps_[warp.index].registers;
    std::array<const Register*, 4> operands{};
    Mask followed = 0;
    for (size_t index = 0; index < operands.size(); ++index) {
        const auto found = registers.find(note.depends[index]);
        operands[index] = found == registers.end() ? &nothing : &found->second;
        followed |= operands[index]->followed & lanes;
    }
    if (lineage_.truncated || (followed == 0 && !registers.contains(note.target))) return;

    Register& result = registers[note.target];
    for (const u32 lane : Lanes{lanes}) {
        const u32 rank = warp.index * warp_size + lane;
        const std::array from{operands[0]->ids[lane], operands[1]->ids[lane],
                              join(rank, operands[2]->ids[lane], operands[3]->ids[lane])};
        if (!has_lane(followed, lane) || note.makes == ValueKind::none) {
            result.ids[lane] = join(rank, join(rank, from[0], from[1]), from[2]);
        } else {
            result.ids[lane] = add(rank, {from, note.makes, note.type, 0, warp.registers[note.in[0]][lane]});
        }
    }
    result.followed = (result.followed & ~lanes) | followed;
}

LineageTracker::Scalars LineageTracker::scalars_of(const Access& access, u32 lane, u32 part) const {
    constexpr u32 word = 4;
    const Region& region = bound_.regions[access.region];
    const u32 size = access.component_bytes;
    // Local memory and structs hold values of any type.
    const bool is_mixed = region.space == Space::local || region.holds_structs;
    const u32 bytes = std::min(size, is_mixed ? word : size_of(region.shape.type));
    return {access.at.warp * warp_size + lane,
            access.region,
            static_cast<u64>(access.offset[lane]) + u64{part} * size,
            bytes,
            size / bytes,
            &access.data[lane][size_t{part} * size]};
}

u64 LineageTracker::key_of(const Scalars& scalars, u32 index) const {
    const bool is_private = bound_.regions[scalars.region].space == Space::local;
    const u64 offset = (is_private ? scalars.rank * limits::local_bytes : 0) + scalars.offset;
    return (u64{scalars.region} << address::region_shift) + offset + u64{index} * scalars.bytes;
}

Value LineageTracker::value_in(const Scalars& scalars, u32 index, ValueKind kind) const {
    const Shape& shape = bound_.regions[scalars.region].shape;
    const u64 skip = u64{index} * scalars.bytes;
    return {.kind = kind,
            .type = size_of(shape.type) == scalars.bytes ? shape.type : integer_type(scalars.bytes, false),
            .bits = load_bits(scalars.data + skip, scalars.bytes),
            .element = static_cast<u32>((scalars.offset + skip) / shape.element_bytes()),
            .region = static_cast<u16>(scalars.region)};
}

ValueId LineageTracker::load(const Scalars& scalars) {
    const Space space = bound_.regions[scalars.region].space;
    ValueId loaded = no_value;
    for (u32 index = 0; index < scalars.count; ++index) {
        ValueId& held = memory_[key_of(scalars, index)];
        if (held == no_value && (space == Space::global || space == Space::constant))
            held = add(scalars.rank, value_in(scalars, index, ValueKind::input));
        if (held == no_value && space == Space::shared)
            held = add(scalars.rank, value_in(scalars, index, ValueKind::unset));
        loaded = join(scalars.rank, loaded, held);
    }
    return loaded;
}

void LineageTracker::store(const Scalars& scalars, ValueId data, ValueId address) {
    const bool is_private = bound_.regions[scalars.region].space == Space::local;
    for (u32 index = 0; index < scalars.count; ++index) {
        Value value = value_in(scalars, index, ValueKind::stored);
        value.from = {data, address};
        memory_[key_of(scalars, index)] = is_private ? data : add(scalars.rank, value);
    }
}

/// Returns what the atomic found. The first value of a counter is no input: nothing else reads it.
ValueId LineageTracker::update(const Scalars& scalars, const Op& op, ValueId address) {
    ValueId& held = memory_[key_of(scalars, 0)];
    const ValueId found = held;
    Value value = value_in(scalars, 0, ValueKind::updated);
    value.from = {op.atomic == Atomic::exchange ? no_value : found,
                  join(scalars.rank, id_in(scalars.rank, op.in[0]), id_in(scalars.rank, op.in[1])), address};
    held = add(scalars.rank, value);
    return found;
}

void LineageTracker::moved(const Warp& warp, const Op& op, const Access& access) {
    const Region& region = bound_.regions[access.region];
    if (access.kind != AccessKind::write && access.kind != AccessKind::atomic) {
        const u64 elements = lane_count(access.at.lanes) * divide_up(access.bytes, region.shape.element_bytes());
        if (region.space == Space::global) lineage_.global_reads += elements;
        if (region.space == Space::shared) lineage_.shared_reads += elements;
    }
    for (const u32 lane : Lanes{lineage_.truncated ? 0 : access.at.lanes}) {
        const u32 rank = warp.index * warp_size + lane;
        const ValueId address = id_in(rank, op.address);
        for (u32 part = 0; part < op.width; ++part) {
            const Scalars scalars = scalars_of(access, lane, part);
            if (!has_lane(access.valid(), lane)) {
                set(rank, op.out[part], no_value);
            } else if (access.kind == AccessKind::write) {
                store(scalars, id_in(rank, op.in[part]), address);
            } else if (access.kind == AccessKind::atomic) {
                set(rank, op.out[part], update(scalars, op, address));
            } else {
                set(rank, op.out[part], join(rank, load(scalars), address));
            }
        }
    }
}

/// A thread that offers a value again, or a double in two halves, offers one Value.
ValueId LineageTracker::offer(const Warp& warp, u32 lane) {
    const u32 rank = warp.index * warp_size + lane;
    const Slot slot = program_.ops[warp.pc[lane]].in[0];
    const ValueId held = id_in(rank, slot);
    if (held == no_value) return no_value;
    ValueId& offered = offers_[{rank, held}];
    if (offered == no_value)
        offered = add(rank, {{held}, ValueKind::offered, lineage_[held].type, 0, lineage_[held].bits});
    return offered;
}

void LineageTracker::exchange(const Warp& warp, Mask group) {
    std::array<ValueId, warp_size> offered{};
    for (const u32 lane : Lanes{group}) offered[lane] = offer(warp, lane);

    const u32 first_rank = warp.index * warp_size;
    std::optional<ValueId> votes;
    for (const u32 lane : Lanes{group}) {
        const Op& op = program_.ops[warp.pc[lane]];
        const u32 rank = first_rank + lane;
        if (is_shuffle(op.collective)) {
            const ValueId received = offered[shuffle_source(warp, op, lane).value_or(lane)];
            set(rank, op.out[0], join(rank, received, id_in(rank, op.in[1])));
            continue;
        }
        if (!votes) {
            votes = no_value;
            for (const ValueId vote : offered) votes = join(rank, *votes, vote);
        }
        set(rank, op.out[0], *votes);
    }
}

}  // namespace warplens::emulator
