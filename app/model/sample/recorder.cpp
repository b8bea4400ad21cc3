#include "model/sample/recorder.h"

#include <cmath>

#include "backends/emulator/decode/lanes.h"

namespace warplens::model {
namespace {

constexpr u64 piece_bytes = 4096;

bool is_copied_lazily(const Region& region) {
    return region.space == Space::global && region.contents && region.may_be_written;
}

std::vector<Bytes> lazy_memory(BoundLaunch bound) {
    for (Region& region : bound.regions) {
        if (is_copied_lazily(region)) region.contents = nullptr;
    }
    return emulator::initial_memory(bound, true);
}

}  // namespace

Recorder::Recorder(const BoundLaunch& bound, const MachineCode& code, u64 loop_steps, const std::stop_token& stop)
    : bound_(bound),
      code_(code),
      loop_steps_(loop_steps),
      program_(emulator::decode(code.probed, bound, emulator::Detail::checks)),
      memory_(lazy_memory(bound)),
      machine_(program_, bound, memory_, {this}, stop),
      most_rounds_(code.counters.size(), ~0U) {
    for (const Region& region : bound.regions)
        is_copied_.emplace_back(is_copied_lazily(region) ? divide_up(region.shape.bytes(), piece_bytes) : 0);
    size_t site = 0;
    for (const emulator::Op& op : program_.ops)
        sites_.push_back(op.code == emulator::OpCode::access ? &code.sites.at(site++) : nullptr);
    machine_.set_probe([this](const WarpAt& at, const emulator::Op& op, Row* registers) {
        if (op.target >= timer_probe) {
            let_time_pass(at, op, registers);
        } else if (op.target < code_.pieces.size()) {
            run_piece(at, code_.pieces[op.target]);
        } else {
            count_round(at, op, registers);
        }
    });
}

BlockTrace Recorder::record(u64 block) {
    const u32 warps = bound_.launch().block_warps();
    trace_ = {};
    for (u32 warp = 0; warp < warps; ++warp)
        trace_.warps.push_back({std::min(bound_.launch().block_threads() - warp * warp_size, warp_size)});
    warps_.assign(warps, {0, std::vector<LoopState>(code_.loops), std::vector<CounterState>(code_.counters.size())});
    known_.clear();
    if (!machine_.run_block(static_cast<u32>(block)))
        throw InputError(tr("a block does not finish when it runs by itself"));
    finish_block();
    return std::move(trace_);
}

void Recorder::run_piece(const WarpAt& at, const Piece& piece) {
    if (piece.passage != no_passage) enter(at, piece.passage);
    Visit& visit = trace_.warps[at.warp].visits.back();
    const u32 lanes = lane_count(at.lanes);
    visit.instructions += piece.instructions;
    visit.lane_instructions += lanes * piece.instructions;
    visit.operations += lanes * piece.operations;
    visit.double_operations += lanes * piece.double_operations;
    if (lanes < trace_.warps[at.warp].lanes && piece.line > 0) visit.thinnest_line = piece.line;
}

void Recorder::enter(const WarpAt& at, u32 passage) {
    constexpr u64 most_steps = 40'000'000;
    const Passage& entered = code_.passages[passage];
    WarpTrace& warp = trace_.warps[at.warp];
    WarpState& state = warps_[at.warp];
    warp.visits.push_back({passage, static_cast<u32>(warp.requests.size())});
    warp.requests.resize(warp.requests.size() + entered.requests);
    state.steps += entered.steps.size();
    trace_.steps += entered.steps.size();
    if (trace_.steps > most_steps)
        throw InputError(tr("a loop runs too long, and has no counter that tells when it will end"));
    for (const u32 loop : entered.starts_loops) state.loops[loop] = {warp.visits.size(), state.steps};
}

// Each reading of a clock is so many ticks after the last, and makes its visit last as long. So a loop that waits for
// the clock takes as long as it waits.
void Recorder::let_time_pass(const WarpAt& at, const emulator::Op& op, Row* registers) {
    constexpr u32 ticks_a_reading = 128;
    Visit& visit = trace_.warps[at.warp].visits.back();
    if (op.target == sleep_probe) {
        visit.least_nanoseconds += static_cast<u32>(registers[op.in[0]][first_lane(at.lanes)]);
        return;
    }
    (op.target == clock_probe ? visit.least_cycles : visit.least_nanoseconds) += ticks_a_reading;
    const u64 ticks = warps_[at.warp].ticks += ticks_a_reading;
    for (const u32 lane : Lanes{at.lanes}) registers[op.out[0]][lane] = ticks;
}

void Recorder::count_round(const WarpAt& at, const emulator::Op& op, Row* registers) {
    // An inner loop needs enough rounds to show what the caches keep. A loop that may end sooner gets the time to.
    constexpr u32 fewest_rounds = 3;
    constexpr u32 fewest_inner_rounds = 8;
    constexpr u64 patience = 16;
    const size_t number = op.target - code_.pieces.size();
    const Counter& counter = code_.counters[number];
    WarpState& warp = warps_[at.warp];
    const LoopState& loop = warp.loops[counter.loop];
    CounterState& state = warp.counters[number];
    if (state.entry != loop.first_visit) state = {loop.first_visit};

    const auto gap_in = [&](u32 lane) {
        return sign_extend(registers[op.in[1]][lane] - registers[op.in[0]][lane], counter.bytes);
    };
    const i64 gap = gap_in(first_lane(at.lanes));
    const auto stride = static_cast<i64>(static_cast<u64>(std::exchange(state.gap, gap)) - static_cast<u64>(gap));
    const bool is_steady = std::exchange(state.stride, stride) == stride && stride != 0;
    if (++state.rounds < (counter.loops_inside == 0 ? fewest_inner_rounds : fewest_rounds) || !is_steady) return;
    if (state.rounds < most_rounds_[number] &&
        warp.steps - loop.first_step < loop_steps_ * (counter.is_only_exit ? 1 : patience))
        return;
    // Whole unrolled rounds, so that none of ptxas's leftovers is multiplied.
    if (counter.loops_inside == 0 && state.rounds % 4 != 0) return;

    double left = 0;
    u64 goes_on = 0;
    for (const u32 lane : Lanes{at.lanes}) {
        const double rounds = std::ceil(static_cast<double>(gap_in(lane)) / static_cast<double>(stride));
        if (rounds > left) std::tie(left, goes_on) = std::pair(rounds, registers[op.out[0]][lane]);
    }
    if (left < 2) return;
    most_rounds_[number] = std::min(most_rounds_[number], state.rounds);
    for (const u32 lane : Lanes{at.lanes}) registers[op.out[0]][lane] = ~goes_on & 1U;
    for (Visit& visit : std::span(trace_.warps[at.warp].visits).subspan(loop.first_visit))
        visit.weight *= static_cast<float>(1 + left / state.rounds);
    state = {loop.first_visit};
}

void Recorder::accessed(const Access& access) {
    if (access.valid() == 0) return;
    copy_touched(access);
    const Site& site = *sites_[access.site];
    WarpTrace& warp = trace_.warps[access.at.warp];
    const size_t place = size_t{warp.visits.back().first_request} + site.request;
    if (site.request == no_request || place >= warp.requests.size()) return;
    warp.requests[place] = recall_request(access, site);
    const Region& region = bound_.regions[access.region];
    if (access.kind == AccessKind::atomic && region.space == Space::global)
        add_updates(access, site, region, warp.requests[place], trace_);
}

void Recorder::printed(ThreadId /*thread*/, std::string_view /*text*/) {
    throw InputError(
        tr("printf takes far longer than other code, and the model leaves it out. Take it out to see the time"));
}

Request Recorder::recall_request(const Access& access, const Site& site) {
    const Region& region = bound_.regions[access.region];
    const auto make = [&] { return request_for(access, site, region, access.at.lane_zero / warp_size, trace_); };
    if (region.space == Space::local || access.kind == AccessKind::atomic || access.valid() != access.at.lanes)
        return make();

    const u64 address = region.address + static_cast<u64>(access.offset[first_lane(access.valid())]);
    KnownRequest& known = known_[u64{access.site} * line_bytes + address % line_bytes];
    if (known.pattern != access.pattern || known.request.region != access.region) {
        known = {access.pattern, address / line_bytes, make()};
        return known.request;
    }
    Request request = known.request;
    request.first_line = static_cast<u32>(trace_.lines.size());
    for (u32 index = 0; index < request.lines; ++index) {
        LineUse use = trace_.lines[known.request.first_line + index];
        use.line += address / line_bytes - known.line;
        trace_.lines.push_back(use);
    }
    return request;
}

void Recorder::copy_touched(const Access& access) {
    std::vector<bool>& is_copied = is_copied_[access.region];
    if (is_copied.empty()) return;
    const Bytes& contents = *bound_.regions[access.region].contents;
    for (const u32 lane : Lanes{access.valid()}) {
        const u64 piece = static_cast<u64>(access.offset[lane]) / piece_bytes;
        if (is_copied[piece]) continue;
        is_copied[piece] = true;
        const u64 start = piece * piece_bytes;
        std::memcpy(memory_[access.region].data() + start, contents.data() + start,
                    std::min(piece_bytes, contents.size() - start));
    }
}

void Recorder::finish_block() {
    for (Update& update : trace_.updates) update.weight = trace_.warps[update.warp].visits[update.visit].weight;
    for (WarpTrace& warp : trace_.warps) {
        std::vector<Visit> unrolled;
        const double work_before = trace_.work;
        for (auto visit = warp.visits.begin(); visit != warp.visits.end();) {
            const Passage& passage = code_.passages[visit->passage];
            const auto is_alike = [&](const Visit& next) {
                return next.passage == visit->passage && next.weight == visit->weight;
            };
            const bool unrolls = passage.rounds > 1 && warp.visits.end() - visit >= passage.rounds &&
                                 std::all_of(visit, visit + passage.rounds, is_alike);
            unrolled.push_back(*visit);
            if (unrolls) {
                Visit& whole = unrolled.back();
                whole.passage = passage.unrolled;
                for (const auto count : {&Visit::instructions, &Visit::lane_instructions, &Visit::operations,
                                         &Visit::double_operations, &Visit::least_cycles, &Visit::least_nanoseconds}) {
                    for (const Visit& round : std::span(visit + 1, visit + passage.rounds))
                        whole.*count += round.*count;
                }
            }
            trace_.work += visit->weight * static_cast<double>(code_.passages[unrolled.back().passage].steps.size());
            visit += unrolls ? passage.rounds : 1;
        }
        warp.visits = std::move(unrolled);
        trace_.longest_warp = std::max(trace_.longest_warp, trace_.work - work_before);
    }
}

}  // namespace warplens::model
