// What each op does to a group of lanes.
#include "backends/emulator/decode/lanes.h"
#include "backends/emulator/machine.h"
#include "platform/wide.h"

namespace warplens::emulator {
namespace {

// The iterations before a loop gives way. One that polls memory does so soon, as it waits for another thread.
constexpr u64 polling_turn = 64;
constexpr u64 working_turn = 4096;

/// The lanes in which the top bit of `value(lane)` is set. Mostly that is all or none.
template <class Value>
Mask negative_lanes(Value value) {
    const u64 first = value(0);
    if (is_zero_in_all_lanes([&](u64 lane) { return (value(lane) ^ first) >> 63; }))
        return static_cast<Mask>(0 - (first >> 63));
    return lanes_that([&](u64 lane) { return value(lane) >> 63; });
}

WARPLENS_WIDE Mask lanes_passing(const Op& op, const Row* registers) {
    if (!op.compares)
        return negative_lanes([guard = registers[op.guard].data()](u64 lane) { return guard[lane] << 63; });
    return negative_lanes(
        [one = registers[op.in[0]].data(), other = registers[op.in[1]].data(), sign_bit = u64{op.sign_bit}](u64 lane) {
            return lower_half(one[lane], sign_bit) - lower_half(other[lane], sign_bit);
        });
}

/// The same for one lane, as a CPU function has. A wide load of a value that was just stored alone has to wait for it.
Mask first_lane_passing(const Op& op, const Row* registers) {
    const u64 sign =
        op.compares ? lower_half(registers[op.in[0]][0], op.sign_bit) - lower_half(registers[op.in[1]][0], op.sign_bit)
                    : registers[op.guard][0] << 63;
    return static_cast<Mask>(sign >> 63);
}

/// How far the counter of a loop's `test` is from its limit, in the lane where it is nearest.
WARPLENS_WIDE i64 least_gap(const Op& test, const Row* registers, Mask lanes) {
    const u64* const counters = registers[test.in[0]].data();
    const u64* const limits = registers[test.in[1]].data();
    constexpr i64 far = std::numeric_limits<i64>::max();
    i64 least = far;
    for (u64 lane = 0; lane < warp_size; ++lane) {
        const u64 gap = lower_half(limits[lane], test.sign_bit) - lower_half(counters[lane], test.sign_bit);
        least = std::min(least, ((u64{lanes} >> lane) & 1U) != 0 ? static_cast<i64>(gap) : far);
    }
    return least;
}

/// The longest step of a loop's counter in any lane. 0 unless all go forward.
WARPLENS_WIDE u64 longest_step(const Row& steps, Mask lanes) {
    u32 least = ~0U;
    u32 most = 0;
    for (u64 lane = 0; lane < warp_size; ++lane) {
        const auto step = static_cast<u32>(((u64{lanes} >> lane) & 1U) != 0 ? steps[lane] : 1);
        least = std::min(least, step);
        most = std::max(most, step);
    }
    return least > 0 && most < int_sign_bit ? most : 0;
}

WARPLENS_WIDE Mask miscomputing_lanes(const Op& check, const Row* registers) {
    const u64* const left = registers[check.in[0]].data();
    const u64* const right = registers[check.in[1]].data();
    if (check.fault == IntegerFault::division_by_zero) {
        const u32 spare_bits = 64 - 8 * size_of(check.type);
        return negative_lanes(
            [=](u64 lane) { return ~(right[lane] << spare_bits) & ((right[lane] << spare_bits) - 1); });
    }
    return negative_lanes([=](u64 lane) {
        const u64 product = lower_half(left[lane], int_sign_bit) * lower_half(right[lane], int_sign_bit);
        return 0 - ((product + int_sign_bit) >> 32);
    });
}

WARPLENS_WIDE void move_lanes(Warp& warp, Mask lanes, u32 to) {
    warp.move(lanes, to);
}

WARPLENS_WIDE void count_own_step(Warp& warp, Mask lanes) {
    for (u64 lane = 0; lane < warp_size; ++lane) warp.steps[lane] += (u64{lanes} >> lane) & 1U;
}

/// Returns the lanes that have gone past `most`.
Mask count_step(Warp& warp, Mask lanes, u64 most) {
    if (lanes == warp.alive) {
        ++warp.common_steps;
    } else {
        count_own_step(warp, lanes);
    }
    return warp.back_edges <= most
               ? 0
               : lanes & lanes_that([&](u64 lane) { return warp.common_steps + warp.steps[lane] > most; });
}

}  // namespace

void Machine::run_group(Warp& warp, Group group) {
    Row* const registers = warp.registers.data();
    const Op* const ops = program_.ops.data();
    auto [pc, lanes, join_pc] = group;
    // Lanes that are gone for good may compute too, which lets a partial warp take the fast path.
    const Mask computing = lanes == warp.alive && (lanes & 0xFF00U) != 0 ? all_lanes : lanes;
    while (pc < join_pc) {
        const Op& op = ops[pc];
        if (op.code == OpCode::compute && op.guard == slot::discard && !warp.has_undefined) {
            op.compute(op, registers, computing);
            ++pc;
            continue;
        }
        Mask active = lanes;
        if (op.guard != slot::discard) {
            if (warp.has_undefined && op.code == OpCode::branch) undefined_->decide(warp, op, lanes);
            active &= (lanes == 1 ? first_lane_passing(op, registers) : lanes_passing(op, registers)) ^
                      (op.guard_negated ? all_lanes : 0);
        }
        ++pc;
        if (active == 0) continue;
        if (warp.has_undefined) undefined_->follow(warp, op, active);

        if (op.code == OpCode::compute) {
            op.compute(op, registers, active == lanes ? computing : active);
        } else if (op.code == OpCode::access) {
            access_memory(warp, op, active, pc - 1);
            if (accesses_left_ == 0) break;
        } else if (op.code == OpCode::branch) {
            const bool goes_on = op.target >= pc || loop_back(warp, op, active);
            if (!goes_on || active != lanes) {
                move_lanes(warp, active, op.target);
                lanes &= ~active;
                break;
            }
            if (op.counter_step != slot::discard && lanes == warp.alive) run_sure_rounds(warp, op, computing);
            pc = op.target;
        } else if (!execute(warp, op, active, pc - 1)) {
            lanes &= ~active;
            break;
        }
    }
    if (lanes != 0) move_lanes(warp, lanes, pc);
}

inline bool Machine::loop_back(Warp& warp, const Op& op, Mask lanes) {
    ++warp.back_edges;
    ++clock_;
    LoopWatch& watch = loops_[warp.index];
    const bool is_watched = warp.back_edges >= LoopWatch::first_iteration;
    if (is_watched && has_lane(ended_warps_, warp.index)) {
        warp.alive &= ~lanes;
        return false;
    }
    if (is_watched) watch.looped(warp, program_, op, lanes, changes_);
    const Mask spent = count_step(warp, lanes, bound_.max_steps);
    if (is_watched && (watch.is_endless() || (spent != 0 && watch.is_stuck(changes_)))) {
        notify(&Observer::stopped, warp.at(lanes, watch.line()), StopCause::endless, std::string_view());
        halted_ = true;
    } else if (spent != 0) {
        notify(&Observer::stopped, warp.at(spent, op.line), StopCause::step_limit, std::string_view());
        halted_ = true;
    }
    const u64 in_turn = op.polls ? warp.back_edges % polling_turn : warp.back_edges % working_turn;
    if (!halted_ && in_turn != 0) return true;
    warp.parked |= lanes;
    return false;
}

void Machine::run_sure_rounds(Warp& warp, const Op& jump, Mask computing) {
    Row* const registers = warp.registers.data();
    const Op* const ops = program_.ops.data();
    const std::span body(&ops[jump.target + 1], &jump);
    const i64 gap = least_gap(ops[jump.target], registers, warp.alive);
    const u64 step = longest_step(registers[jump.counter_step], warp.alive);
    if (gap <= 0 || step == 0 || jump.polls || warp.has_undefined) return;

    // Stop short of the next round in which `loop_back` has something to do, and of the end of a random turn.
    const u64 done = warp.back_edges;
    const u64 rounds = std::min({(static_cast<u64>(gap) + step - 1) / step, LoopWatch::next_noted(done) - 1 - done,
                                 working_turn - 1 - done % working_turn, std::max(bound_.max_steps, done) - done,
                                 (accesses_left_ - 1) / body.size()});
    for (u64 round = run_strided_rounds(warp, body, rounds, computing); round < rounds; ++round) {
        for (const Op& op : body) run_plainly(warp, op, computing);
    }
    warp.back_edges += rounds;
    warp.common_steps += rounds;
    clock_ += rounds;
}

inline void Machine::run_plainly(Warp& warp, const Op& op, Mask computing) {
    if (op.code == OpCode::compute) {
        op.compute(op, warp.registers.data(), computing);
    } else {
        access_memory(warp, op, warp.alive, static_cast<u32>(&op - program_.ops.data()));
    }
}

u64 Machine::run_strided_rounds(Warp& warp, std::span<const Op> body, u64 rounds, Mask computing) {
    constexpr u64 watched_rounds = 2;
    constexpr u64 fewest_rounds = 12;
    if (rounds < fewest_rounds || only_observer_ == nullptr) return 0;
    Row* const registers = warp.registers.data();
    strided_.clear();
    needed_.clear();
    for (const Op& op : body) {
        if (op.in_loop == InLoop::strided_load)
            strided_.push_back(memory_.strided_load_at(static_cast<u32>(&op - program_.ops.data())));
        if (op.in_loop == InLoop::strided_load || op.in_loop == InLoop::plain) needed_.push_back(&op);
    }
    const auto for_loads = [&](auto visit) {
        StridedLoad* load = strided_.data();
        for (const Op* op : needed_) {
            if (op->in_loop == InLoop::strided_load) visit(*op, *load++);
        }
    };
    for (u64 round = 0; round < watched_rounds; ++round) {
        StridedLoad* load = strided_.data();
        for (const Op& op : body) {
            if (op.in_loop == InLoop::strided_load) Memory::watch_stride(op, registers, warp.alive, *load++);
            run_plainly(warp, op, computing);
        }
    }
    const u64 quick = rounds - watched_rounds - 1;
    bool is_allowed = true;
    for_loads([&](const Op& op, const StridedLoad& load) {
        is_allowed = is_allowed && memory_.allows_rounds(op, load, quick, warp.index, *only_observer_);
    });
    if (!is_allowed) return watched_rounds;

    for_loads([&](const Op& op, StridedLoad& load) {
        memory_.begin_rounds(op, load, quick, warp.index, *only_observer_);
        if (is_mapped(load.region)) memory_.record_rounds(load, quick, warp.lane_zero, *maps_);
    });
    for (u64 round = 0; round < quick; ++round) {
        StridedLoad* load = strided_.data();
        for (const Op* op : needed_) {
            if (op->in_loop == InLoop::strided_load) {
                Memory::load_next(*op, *load++, registers);
            } else {
                run_plainly(warp, *op, computing);
            }
        }
    }
    for (const Op& op : body) {
        for (u32 lane = 0; op.in_loop == InLoop::counter && lane < warp_size; ++lane)
            registers[op.out[0]][lane] =
                static_cast<u32>(registers[op.out[0]][lane] + quick * registers[op.in[1]][lane]);
    }
    requests_ += quick * strided_.size();
    accesses_left_ -= quick * strided_.size();
    return watched_rounds + quick;
}

inline void Machine::access_memory(Warp& warp, const Op& op, Mask lanes, u32 pc) {
    ++requests_;
    --accesses_left_;
    const bool needs_record = is_mapped(memory_.recent_region(pc));
    if (only_observer_ != nullptr && (!needs_record || op.access == AccessKind::read) &&
        memory_.try_quickly(op, pc, warp.registers.data(), warp.index, lanes, *only_observer_)) {
        if (needs_record) memory_.record_load(pc, warp.lane_zero, *maps_);
        changes_ += op.access == AccessKind::write ? 1 : 0;
        if (op.steers && watchers_[memory_.recent_region(pc)].is_changeable) loops_[warp.index].read_changeable();
    } else {
        access_and_tell(warp, op, lanes, pc);
    }
}

void Machine::access_and_tell(Warp& warp, const Op& op, Mask lanes, u32 pc) {
    Row* const registers = warp.registers.data();
    access_.site = pc;
    while (lanes != 0) {
        memory_.locate(op, registers, warp.at(lanes, op.line), access_);
        const Watchers& watchers = watchers_[access_.region];
        access_.is_deferred = deferred_ != nullptr && DeferredAtomics::suits(op) && deferred_->accepts(access_.region);
        for (Observer* observer : watchers.before) observer->accessed(access_);
        if (access_.is_deferred) {
            deferred_->add(op, access_, memory_.start_of(access_.region), registers[op.in[0]]);
        } else {
            memory_.perform(op, registers, access_, !watchers.after.empty());
        }
        if (undefined_) undefined_->accessed(warp, op, access_);
        if (follower_ != nullptr) follower_->moved(warp, op, access_);
        changes_ += access_.changed || access_.is_deferred ? 1 : 0;
        if (op.steers && watchers.is_changeable) loops_[warp.index].read_changeable();
        for (Observer* observer : watchers.after) {
            if (!access_.is_deferred) observer->accessed(access_);
        }
        lanes &= ~access_.at.lanes;
    }
}

void Machine::print(Warp& warp, const Op& op, Mask lanes) {
    std::vector<Row>& registers = warp.registers;
    for (const u32 lane : Lanes{lanes}) {
        const Printed printed =
            device_printf(memory_, registers[op.in[0]][lane], registers[op.in[1]][lane], warp.index * warp_size + lane);
        if (undefined_) undefined_->printed(warp.at(lane_bit(lane), op.line), registers[op.in[1]][lane], printed.bytes);
        registers[op.out[0]][lane] = printed.arguments;
        if (!printed.unknown_format.empty())
            notify(&Observer::misprinted, op.line, std::string_view(printed.unknown_format));
        notify(&Observer::printed, warp.lane_zero + lane, std::string_view(printed.text));
    }
}

void Machine::join_collective(Warp& warp, const Op& op, Mask lanes, u32 pc) {
    const Row& masks = warp.registers[op.in[3]];
    if (const Mask outside = lanes & lanes_that([&](u64 lane) { return ((masks[lane] >> lane) & 1U) == 0; }))
        notify(&Observer::outside_mask, warp.at(outside, op.line), static_cast<Mask>(masks[first_lane(outside)]));
    warp.move(lanes, pc);
    warp.at_collective |= lanes;
}

void Machine::check_integers(const Warp& warp, const Op& op, Mask lanes) {
    const Mask faulty = lanes & miscomputing_lanes(op, warp.registers.data());
    if (faulty == 0) return;
    const auto operand = [&](Slot slot) {
        const u64 bits = warp.registers[slot][first_lane(faulty)];
        return is_signed(op.type) ? sign_extend(bits, size_of(op.type))
                                  : static_cast<i64>(low_bytes(bits, size_of(op.type)));
    };
    notify(&Observer::miscomputed, warp.at(faulty, op.line), op.fault, operand(op.in[0]), operand(op.in[1]));
}

bool Machine::execute(Warp& warp, const Op& op, Mask lanes, u32 pc) {
    const WarpAt at = warp.at(lanes, op.line);
    switch (op.code) {
    case OpCode::compute_rounded:
        std::fesetround(op.rounding);
        op.compute(op, warp.registers.data(), lanes);
        std::fesetround(FE_TONEAREST);
        return true;

    case OpCode::print: print(warp, op, lanes); return true;
    case OpCode::fence: notify(&Observer::fenced, at); return true;
    case OpCode::note_line: notify(&Observer::line_entered, at, op.place); return true;
    case OpCode::note_assignment: notify(&Observer::assigned, at, op.target, warp.registers[op.in[0]]); return true;
    case OpCode::note_value: follower_->computed(warp, op, lanes); return true;
    case OpCode::note_test:
        notify(&Observer::tested, at, op.place.instruction, lanes_where(warp.registers[op.in[0]]) & lanes);
        return true;
    case OpCode::check_integers: check_integers(warp, op, lanes); return true;
    case OpCode::probe: probe_(at, op, warp.registers.data()); return true;
    case OpCode::note_decision:
        notify(&Observer::decided, at, lanes_where(warp.registers[op.in[0]]) & lanes);
        return true;
    case OpCode::undefine:
        // Otherwise it would hold what the block before left, which a replay of this block could not repeat.
        for (const u32 lane : Lanes{lanes}) warp.registers[op.out[0]][lane] = 0;
        if (undefined_) undefined_->undefine(warp, op, lanes);
        return true;
    case OpCode::active_mask:
    case OpCode::clock: {
        constexpr u64 cycles_a_step = 64;
        const u64 value = op.code == OpCode::clock ? ++clock_ * cycles_a_step : lanes;
        for (const u32 lane : Lanes{lanes}) warp.registers[op.out[0]][lane] = value;
        return true;
    }
    case OpCode::barrier:
        if (op.steers) {  // Its result depends on the other warps.
            loops_[warp.index].read_changeable();
            ++changes_;
        }
        move_lanes(warp, lanes, pc);
        warp.at_barrier |= lanes;
        notify(&Observer::barrier_reached, at, pc);
        return false;
    case OpCode::collective: join_collective(warp, op, lanes, pc); return false;
    case OpCode::stop: {
        const u32 lane = first_lane(lanes);
        const std::string condition =
            op.cause == StopCause::assertion
                ? memory_.string_at(warp.registers[op.in[0]][lane], warp.index * warp_size + lane)
                : "";
        notify(&Observer::stopped, at, op.cause, std::string_view(condition));
        [[fallthrough]];
    }
    default:
        warp.alive &= ~lanes;
        notify(&Observer::exited, at);
        return false;
    }
}

}  // namespace warplens::emulator
