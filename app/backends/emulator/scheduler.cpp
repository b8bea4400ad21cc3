// Which warp runs next, which of its lanes, and when waiting lanes go on.
#include <limits>

#include "backends/emulator/machine.h"
#include "platform/wide.h"

namespace warplens::emulator {
namespace {

constexpr u32 never = std::numeric_limits<u32>::max();

WARPLENS_WIDE Group group_furthest_behind(const Warp& warp) {
    const Mask ready = warp.ready();
    // A lane that is not ready counts as `never`. Masks instead of branches let these loops vectorise.
    const auto pc_of = [&](u32 lane) { return warp.pc[lane] | (((ready >> lane) & 1U) - 1); };
    u32 lowest = never;
    for (u32 lane = 0; lane < warp_size; ++lane) lowest = std::min(lowest, pc_of(lane));
    Mask lanes = 0;
    for (u32 lane = 0; lane < warp_size; ++lane) lanes |= static_cast<u32>(pc_of(lane) == lowest) << lane;
    u32 next = never;
    for (u32 lane = 0; lanes != ready && lane < warp_size; ++lane)
        next = std::min(next, pc_of(lane) | (0 - ((lanes >> lane) & 1U)));
    return {lowest, lanes, next};
}

WARPLENS_WIDE void restart(Warp& warp, Dim3 block) {
    for (u32 axis = 0; axis < 3; ++axis) {
        Row& row = warp.registers[slot::block_index + axis];
        if (row[0] != block[axis]) row.fill(block[axis]);
    }
    warp.pc.fill(0);
    if (warp.back_edges > 0) warp.steps.fill(0);
    warp.back_edges = warp.common_steps = 0;
    warp.has_undefined = false;
    warp.alive = warp.members;
    warp.at_barrier = warp.at_collective = warp.parked = 0;
}

/// Gives the first `threads` lanes the indices of the blocks from `block` on.
void spread_blocks(Warp& warp, const LaunchConfig& launch, Dim3 block, u32 threads) {
    warp.alive = first_lanes(threads);
    Row* const rows = &warp.registers[slot::block_index];
    const u32 width = launch.block_threads();
    for (u32 lane = 0, rank = 0; lane < threads; ++lane) {
        rows[0][lane] = block.x;
        rows[1][lane] = block.y;
        rows[2][lane] = block.z;
        if (++rank < width) continue;
        rank = 0;
        if (++block.x < launch.grid.x) continue;
        block = block.y + 1 < launch.grid.y ? Dim3{0, block.y + 1, block.z} : Dim3{0, 0, block.z + 1};
    }
}

}  // namespace

Machine::Machine(const Program& program, const BoundLaunch& bound, std::vector<Bytes>& memory,
                 std::vector<Observer*> observers, std::stop_token stop)
    : program_(program),
      bound_(bound),
      memory_(bound, memory),
      observers_(std::move(observers)),
      stop_(std::move(stop)),
      warps_(bound.launch().block_warps()),
      loops_(warps_.size()),
      random_(bound.spec.schedule.seed) {
    for (const Region& region : bound.regions) {
        Watchers& watchers = watchers_.emplace_back();
        watchers.is_changeable = region.space == Space::shared || region.space == Space::local ||
                                 (region.space == Space::global && region.may_be_written);
        for (Observer* observer : observers_) {
            if (observer->watches(region))
                (observer->needs_data() ? watchers.after : watchers.before).push_back(observer);
        }
    }
    barriers_vote_ = std::ranges::any_of(program.ops, [](const Op& op) { return op.reduction != Reduction::none; });
    for (u32 index = 0; index < warps_.size(); ++index) {
        Warp& warp = warps_[index];
        warp.index = index;
        warp.registers.resize(program.slots);
        for (const auto& [slot, bits] : program.constants) warp.registers[slot].fill(bits);
        warp.registers[slot::warp].fill(index);
    }
    set_thread_indices();
}

void Machine::set_thread_indices() {
    const LaunchConfig& launch = bound_.launch();
    for (u32 index = 0; index < pack_ * launch.block_threads(); ++index) {
        Warp& warp = warps_[index / warp_size];
        const u32 lane = index % warp_size;
        const u32 rank = index % launch.block_threads();
        const Dim3 thread = launch.block.at(rank);
        for (u32 axis = 0; axis < 3; ++axis) warp.registers[slot::thread_index + axis][lane] = thread[axis];
        warp.registers[slot::lane][lane] = rank % warp_size;
        warp.members |= lane_bit(lane);
    }
}

void Machine::pack_blocks(u32 pack) {
    pack_ = pack;
    set_thread_indices();
}

void Machine::follow_undefined_values(bool watches_all, UndefinedValues::IsSet set_elsewhere) {
    undefined_.emplace(program_, bound_, watches_all, std::move(set_elsewhere), observers_);
}

void Machine::start_block(u32 block) {
    const Dim3 place = bound_.launch().grid.at(block);
    for (Warp& warp : warps_) {
        warp.lane_zero = block * bound_.launch().block_threads() + warp.index * warp_size;
        restart(warp, place);
    }
    if (pack_ > 1) spread_blocks(warps_[0], bound_.launch(), place, threads_in_pack(bound_.launch(), block, pack_));
    memory_.start_block();
    if (undefined_) undefined_->start_block();
    // Seeding by block gives a block's replay the order that it had in the launch.
    random_.seed((bound_.spec.schedule.seed * 0x9E3779B1U) ^ (block * 0x85EBCA6BU));
    turn_ = 0;
    clock_ = 0;
    ended_warps_ = 0;
    halted_ = false;
}

bool Machine::run_block(u32 block) {
    start_block(block);
    notify(&Observer::block_started, block);
    while (!halted_) {
        if (stop_.stop_requested()) throw Cancelled();
        if (requests_ > most_requests_) throw OverBudget();
        if (Warp* warp = next_warp()) {
            run_warp(*warp);
        } else if (free_stuck_lanes() || release_barrier()) {
            turn_ = 0;
        } else {
            break;
        }
    }
    notify(&Observer::block_ended);
    return !halted_;
}

Warp* Machine::next_warp() {
    constexpr u64 longest_random_turn = 4;
    const WarpOrder order = bound_.spec.schedule.order;
    accesses_left_ = std::numeric_limits<u64>::max();
    if (order == WarpOrder::random) {
        turn_ = (random_() >> 8) % warps_.size();
        accesses_left_ = 1 + (random_() >> 8) % longest_random_turn;
    }
    for (size_t tried = 0; tried < warps_.size(); ++tried) {
        const size_t index = turn_;
        turn_ = turn_ + 1 == warps_.size() ? 0 : turn_ + 1;
        Warp& warp = warps_[order == WarpOrder::reversed ? warps_.size() - 1 - index : index];
        if (warp.ready() != 0) return &warp;
    }
    return nullptr;
}

void Machine::run_warp(Warp& warp) {
    while (!halted_ && accesses_left_ > 0) {
        if (warp.ready() != 0) run_group(warp, lowest_group(warp));
        if (!complete_collectives(warp) && warp.ready() == 0) break;
    }
    warp.parked = 0;
}

// Running the lanes that are furthest behind makes a warp reconverge after each branch and loop.
Group Machine::lowest_group(const Warp& warp) const {
    const Mask ready = warp.ready();
    if (bound_.spec.schedule.order == WarpOrder::lane_by_lane) {
        return {warp.pc[first_lane(ready)], lane_bit(first_lane(ready)), never};
    }
    return group_furthest_behind(warp);
}

void Machine::finish_collective(Warp& warp, Mask group) {
    if (undefined_) undefined_->exchange(warp, group);
    if (follower_ != nullptr) follower_->exchange(warp, group);
    complete_collective(warp, program_, group);
}

bool Machine::complete_collectives(Warp& warp) {
    const Mask before = warp.at_collective;
    for (Mask left = before; left != 0;) {
        const u32 lane = first_lane(left);
        const Mask group = partners_of(warp, program_, lane);
        left &= ~group;
        if ((group & ~warp.at_collective) != 0) continue;
        const Op& op = program_.ops[warp.pc[lane]];
        // A partner that waits for yet other lanes is at a later call, and will come no further until they do.
        bool agreed = true;
        for (const u32 partner : Lanes{group})
            agreed = agreed && (partners_of(warp, program_, partner) & ~warp.at_collective) == 0;
        if (!agreed) continue;
        finish_collective(warp, group);
        if (op.collective == Collective::sync) notify(&Observer::warp_synced, warp.at(group, op.line));
    }
    return warp.at_collective != before;
}

// No lane of the block can run, so a warp-level call that still waits never gets its partners. It goes on without them.
bool Machine::free_stuck_lanes() {
    const auto warp = std::ranges::find_if(warps_, [](const Warp& it) { return it.at_collective != 0; });
    if (warp == warps_.end()) return false;
    const auto place = [&](Mask lanes) { return warp->at(lanes, program_.ops[warp->pc[first_lane(lanes)]].line); };
    if (warp->at_barrier != 0) notify(&Observer::warp_stuck, place(warp->at_collective), place(warp->at_barrier));
    finish_collective(*warp, warp->at_collective);
    return true;
}

bool Machine::release_barrier() {
    u64 waiting = 0;
    u64 votes = 0;
    for (const Warp& warp : warps_) {
        waiting += lane_count(warp.at_barrier);
        if (!barriers_vote_) continue;
        for (const u32 lane : Lanes{warp.at_barrier})
            votes += warp.registers[program_.ops[warp.pc[lane]].in[0]][lane] & 1U;
    }
    if (waiting == 0) return false;
    for (Warp& warp : warps_) {
        const Mask released = std::exchange(warp.at_barrier, 0);
        if (!barriers_vote_) {
            set_lanes(warp.pc.data(), released, [&](u32 lane) { return warp.pc[lane] + 1; });
            continue;
        }
        for (const u32 lane : Lanes{released}) {
            const Op& op = program_.ops[warp.pc[lane]++];
            const bool holds = op.reduction == Reduction::all ? votes == waiting : votes > 0;
            warp.registers[op.out[0]][lane] = op.reduction == Reduction::count ? votes : static_cast<u64>(holds);
        }
    }
    notify(&Observer::barrier_released);
    return true;
}

}  // namespace warplens::emulator
