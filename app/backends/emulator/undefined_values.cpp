// Undefined values in registers. undefined_memory.cpp has the loads and stores.
#include "backends/emulator/undefined_values.h"

namespace warplens::emulator {

UndefinedValues::Origin UndefinedValues::origin_of(const Undefined& value) {
    if (origins_.size() == defined && !known_origins_.contains(value)) return defined - 1;
    const auto [entry, fresh] = known_origins_.try_emplace(value, static_cast<Origin>(origins_.size()));
    if (fresh) origins_.push_back(value);
    return entry->second;
}

Mask UndefinedValues::undefined_in(const Warp& warp, Slot slot) const {
    return warp.has_undefined ? warps_[warp.index].undefined[slot] : 0;
}

UndefinedValues::Register UndefinedValues::value_in(const Warp& warp, Slot slot, Mask lanes) const {
    const Mask undefined = undefined_in(warp, slot) & lanes;
    return {undefined, undefined == 0 ? Origins{} : warps_[warp.index].origins[slot]};
}

void UndefinedValues::set(Warp& warp, Slot slot, Mask lanes, const Register& value) {
    if (slot == slot::discard || (!warp.has_undefined && value.undefined == 0)) return;
    WarpState& state = warps_[warp.index];
    if (!std::exchange(warp.has_undefined, true)) {
        state.undefined.assign(program_.slots, 0);
        state.origins.resize(program_.slots);
    }
    state.undefined[slot] = (state.undefined[slot] & ~lanes) | value.undefined;
    for (const u32 lane : Lanes{value.undefined}) state.origins[slot][lane] = value.origins[lane];
}

void UndefinedValues::report(const WarpAt& at, const Register& value, Use use) {
    for (Mask left = value.undefined & at.lanes; left != 0;) {
        const Origin origin = value.origins[first_lane(left)];
        WarpAt same = at;
        same.lanes = left & lanes_that([&](u64 lane) { return value.origins[lane] == origin; });
        for (Observer* observer : observers_) observer->used_undefined(same, origins_[origin], use);
        left &= ~same.lanes;
    }
}

void UndefinedValues::use(const Warp& warp, const Op& op, Slot slot, Mask lanes, Use use) {
    if ((undefined_in(warp, slot) & lanes) != 0) report(warp.at(lanes, op.line), value_in(warp, slot, lanes), use);
}

void UndefinedValues::undefine(Warp& warp, const Op& op, Mask lanes) {
    Register value{.undefined = lanes};
    value.origins.fill(origin_of(program_.unset_variables[op.target]));
    set(warp, op.out[0], lanes, value);
}

void UndefinedValues::follow(const Warp& warp, const Op& op, Mask lanes) {
    WarpState& state = warps_[warp.index];
    if (op.code == OpCode::barrier) use(warp, op, op.in[0], lanes, Use::branch);
    if (op.code == OpCode::access) {
        use(warp, op, op.address, lanes, Use::address);
        return;
    }
    if (op.code == OpCode::collective || op.out[0] == slot::discard) return;

    std::array<Mask, 4> from{};
    for (size_t index = 0; index < from.size(); ++index) from[index] = state.undefined[op.depends[index]] & lanes;
    Mask undefined = from[0] | from[1] | from[2] | from[3];
    if (undefined != 0 && op.flow == Flow::select) {
        const Mask first = lanes_where(warp.registers[op.in[2]]);
        from[0] &= first;
        from[1] &= ~first;
        undefined = from[0] | from[1] | from[2];
    }
    for (size_t index = 0; op.flow == Flow::all && index < from.size(); ++index)
        undefined &= op.depends[index] == slot::discard ? all_lanes : from[index];

    state.undefined[op.out[0]] = (state.undefined[op.out[0]] & ~lanes) | undefined;
    Origins& origins = state.origins[op.out[0]];
    for (size_t index = 0; undefined != 0; ++index) {
        const Origins& source = state.origins[op.depends[index]];
        if (from[index] == all_lanes && undefined == all_lanes) {
            origins = source;
        } else {
            for (const u32 lane : Lanes{from[index] & undefined}) origins[lane] = source[lane];
        }
        undefined &= ~from[index];
    }
}

void UndefinedValues::decide(const Warp& warp, const Op& op, Mask lanes) {
    // A library branches on whatever it is given, such as the spare lanes of a partial tile.
    if (op.in_source) use(warp, op, op.guard, lanes, Use::branch);
}

void UndefinedValues::exchange(Warp& warp, Mask group) {
    if (group == all_lanes && !warp.has_undefined) return;
    Register offered{};
    for (const u32 lane : Lanes{group}) {
        const Op& op = program_.ops[warp.pc[lane]];
        use(warp, op, op.in[1], lane_bit(lane), Use::address);
        if (!has_lane(undefined_in(warp, op.in[0]), lane)) continue;
        offered.undefined |= lane_bit(lane);
        offered.origins[lane] = warps_[warp.index].origins[op.in[0]][lane];
    }
    for (const u32 lane : Lanes{group}) {
        const Op& op = program_.ops[warp.pc[lane]];
        const auto named = static_cast<Mask>(warp.registers[op.in[3]][lane]);
        // A vote depends on every lane, and a shuffle on one.
        u32 source = offered.undefined == 0 ? lane : first_lane(offered.undefined);
        if (is_shuffle(op.collective)) source = shuffle_source(warp, op, lane).value_or(lane);

        Register result{.undefined = has_lane(offered.undefined, source) ? lane_bit(lane) : 0};
        result.origins[lane] = offered.origins[source];
        // A lane outside its own mask has a finding already, and so has one whose partner waits elsewhere.
        if (!has_lane(group | (named & warp.alive), source) && has_lane(named, lane)) {
            Undefined::Cause cause = Undefined::Cause::unnamed_lane;
            if (!has_lane(warp.alive, source)) cause = Undefined::Cause::exited_lane;
            if (!has_lane(warp.members, source)) cause = Undefined::Cause::missing_lane;
            result.undefined = lane_bit(lane);
            result.origins[lane] = origin_of({cause, op.line});
        }
        set(warp, op.out[0], lane_bit(lane), result);
    }
}

}  // namespace warplens::emulator
