#include "analysis/watch/block_stop.h"

#include <cstring>

#include "analysis/trace/tracer.h"

namespace warplens {

u32 BlockStop::threads_arrived() const {
    u32 threads = 0;
    for (const Mask lanes : arrived) threads += lane_count(lanes);
    return threads;
}

void LineVisit::enter(CodePlace at) {
    if (starts_anew(at)) *this = {true, at.call_depth, at.instruction, at.instruction, begun + 1};
    first = std::min(first, at.instruction);
    last = at.instruction;
}

StopRecorder::StopRecorder(const BoundLaunch& bound, u32 block, StopPlace from)
    : bound_(bound),
      from_(from.visit),
      stop_{.block = block,
            .place = from,
            .arrived = std::vector<Mask>(bound.launch().block_warps()),
            .variables = std::vector<BlockStop::Values>(bound.variables.size())},
      warps_are_apart_(bound.shared_bytes == 0),
      visits_(bound.launch().block_threads()),
      visiting_(stop_.arrived),
      held_(stop_.arrived) {
    std::map<std::pair<std::string, int>, u32> first;
    for (const Variable& variable : bound.variables)
        first_namesake_.push_back(
            first.try_emplace({variable.name, variable.line}, static_cast<u32>(first_namesake_.size())).first->second);
}

void StopRecorder::accessed(const Access& access) {
    const Region& region = bound_.regions[access.region];
    const Mask lanes = access.valid() & ~held_[access.at.warp];
    if (!writes(access.kind) || lanes == 0) return;
    if (region.space == Space::local) return assign_variables_in(bound_, access, *this);
    const u64 size = region.shape.element_bytes();
    for (const u32 lane : Lanes{lanes}) {
        for (u64 done = 0; done < access.bytes;) {
            const u64 offset = static_cast<u64>(access.offset[lane]) + done;
            const u64 part = std::min(size - offset % size, access.bytes - done);
            BlockState::Element& element = stop_.shared_memory.elements[{access.region, offset / size}];
            element.writer = access.at.lane_zero + lane;
            if (offset % size + part <= element.data.size())
                std::memcpy(&element.data[offset % size], &access.data[lane][done], part);
            done += part;
        }
    }
}

void StopRecorder::assigned(const WarpAt& at, u32 variable, const Row& values) {
    const Mask lanes = at.lanes & ~held_[at.warp];
    if (lanes == 0) return;
    BlockStop::Values& known = stop_.variables[first_namesake_[variable]];
    known.bits.resize(held_.size());
    known.is_set.resize(held_.size());
    known.is_set[at.warp] |= lanes;
    if (lanes == all_lanes) {
        known.bits[at.warp] = values;
    } else {
        for (const u32 lane : Lanes{lanes}) known.bits[at.warp][lane] = values[lane];
    }
}

void StopRecorder::tested(const WarpAt& at, u32 instruction, Mask found_true) {
    const Mask lanes = at.lanes & ~held_[at.warp];
    if (lanes == 0) return;
    BlockStop::Test& test = stop_.tests[instruction];
    test.found_true.resize(held_.size());
    test.made_at.resize(visits_.size());
    test.found_true[at.warp] = (test.found_true[at.warp] & ~lanes) | (found_true & lanes);
    ++clock_;
    for (const u32 lane : Lanes{lanes}) test.made_at[at.warp * warp_size + lane] = clock_;
}

void StopRecorder::line_entered(const WarpAt& at, CodePlace place) {
    const bool is_the_line = at.line == stop_.place.line;
    Mask leaving = 0;
    for (const u32 lane : Lanes{at.lanes & ~held_[at.warp] & (is_the_line ? all_lanes : visiting_[at.warp])}) {
        LineVisit& visit = visits_[at.warp * warp_size + lane];
        if (is_the_line ? visit.starts_anew(place) : visit.ends_at(place)) {
            visit.is_open = false;
            visiting_[at.warp] &= ~lane_bit(lane);
            leaving |= stop_.arrived[at.warp] & lane_bit(lane);
        }
        if (!is_the_line || has_lane(leaving, lane)) continue;
        visit.enter(place);
        visiting_[at.warp] |= lane_bit(lane);
        if (const Visit now{barriers_, visit.begun - 1}; now < from_) {
            most_passed_ = std::max(most_passed_, visit.begun);
        } else {
            stop_.arrived[at.warp] |= lane_bit(lane);
            stop_.place.visit = now;
        }
    }
    if (leaving != 0) hold(at.warp, leaving);
}

void StopRecorder::hold(u32 warp, Mask lanes) {
    held_[warp] |= lanes;
    const u32 threads = std::min(warp_size, bound_.launch().block_threads() - warp * warp_size);
    if (warps_are_apart_ && lane_count(held_[warp]) == threads) end_warp(warp);
}

void StopRecorder::end_phase() {
    if (most_passed_ > 0) stop_.previous = {barriers_, most_passed_ - 1};
    stop_.earlier_visits += std::exchange(most_passed_, 0);
}

void StopRecorder::barrier_released() {
    if (is_over_) return;
    end_phase();
    ++barriers_;
    std::ranges::fill(visits_, LineVisit{});
    std::ranges::fill(visiting_, 0);
    is_over_ = stop_.threads_arrived() > 0;
    if (!is_over_) return;
    std::ranges::fill(held_, all_lanes);
    end_block();
}

BlockStop StopRecorder::finish() {
    end_phase();
    return std::move(stop_);
}

void PathRecorder::accessed(const Access& access) {
    if (after_ || access.region != region_ || !writes(access.kind) || !includes_thread(access.at)) return;
    const i64 offset = access.offset[rank_ % warp_size];
    const Region& region = bound_.regions[region_];
    if (element_at(region, offset) <= element_ && element_ <= element_at(region, offset + access.bytes - 1))
        found_ = {access.at.line, {barriers_, std::max(visits_[access.at.line].begun, 1U) - 1}};
}

void PathRecorder::line_entered(const WarpAt& at, CodePlace place) {
    if (bound_.shared_bytes == 0 && at.warp != rank_ / warp_size) end_warp(at.warp);
    if (!includes_thread(at) || (after_ && found_)) return;
    for (auto& [line, visit] : visits_) visit.is_open &= line == at.line || !visit.ends_at(place);
    LineVisit& visit = visits_[at.line];
    const bool is_new = visit.starts_anew(place);
    visit.enter(place);
    if (!after_ || !is_new) return;
    const StopPlace here{at.line, {barriers_, visit.begun - 1}};
    if (std::exchange(has_passed_, has_passed_ || here == after_)) {
        found_ = here;
        end_block();
    }
}

void PathRecorder::barrier_released() {
    ++barriers_;
    visits_.clear();
}

}  // namespace warplens
