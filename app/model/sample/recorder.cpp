#include "model/sample/recorder.h"

namespace warplens::model {
namespace {

constexpr u64 piece_bytes = 4096;

/// In units of some ten bytes.
u64 size_of_trace(const BlockTrace& trace) {
    return trace.steps + 2 * trace.lines.size() + 3 * trace.updates.size();
}

bool is_copied_lazily(const Region& region) {
    return region.space == Space::global && region.contents && region.may_be_written;
}

std::vector<Bytes> lazy_memory(BoundLaunch bound) {
    for (Region& region : bound.regions) {
        if (is_copied_lazily(region)) region.contents = nullptr;
    }
    std::vector<Bytes> memory = emulator::initial_memory(bound, true);
    for (size_t index = 0; index < memory.size(); ++index) {
        if (!bound.regions[index].contents) memory[index] = Bytes(memory[index].size(), true);
    }
    return memory;
}

}  // namespace

Recorder::Recorder(const BoundLaunch& bound, const MachineCode& code, u64 loop_steps, const std::stop_token& stop)
    : bound_(bound),
      code_(code),
      skipper_(code, loop_steps),
      program_(emulator::decode(code.probed, bound, emulator::Detail::checks)),
      memory_(lazy_memory(bound)),
      machine_(program_, bound, memory_, {this}, stop) {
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
            skipper_.count_round(at, op.target - code_.pieces.size(), op, registers, trace_.warps[at.warp]);
        }
    });
}

BlockTrace Recorder::record(u64 block) {
    const u32 warps = bound_.launch().block_warps();
    trace_ = {};
    for (u32 warp = 0; warp < warps; ++warp)
        trace_.warps.push_back({std::min(bound_.launch().block_threads() - warp * warp_size, warp_size)});
    skipper_.start_block(warps);
    known_.clear();
    if (!machine_.run_block(static_cast<u32>(block)))
        throw InputError(tr("a block does not finish when it runs by itself"));
    finish_block();
    earlier_size_ += size_of_trace(trace_);
    return std::move(trace_);
}

void Recorder::run_piece(const WarpAt& at, const Piece& piece) {
    if (piece.passage != no_passage) enter(at, piece.passage);
    Visit& visit = trace_.warps[at.warp].visits.back();
    const u32 lanes = lane_count(at.lanes);
    visit.instructions += piece.instructions;
    visit.lane_instructions += lanes * piece.instructions;
    visit.operations += lanes * piece.operations;
    visit.float_operations += lanes * piece.float_operations;
    visit.double_operations += lanes * piece.double_operations;
    if (lanes < trace_.warps[at.warp].lanes && piece.line > 0) visit.thinnest_line = piece.line;
}

void Recorder::enter(const WarpAt& at, u32 passage) {
    constexpr u64 most_size = 16'000'000;
    const Passage& entered = code_.passages[passage];
    WarpTrace& warp = trace_.warps[at.warp];
    warp.visits.push_back({passage, static_cast<u32>(warp.requests.size())});
    warp.requests.resize(warp.requests.size() + entered.requests);
    trace_.steps += entered.steps.size();
    if (earlier_size_ + size_of_trace(trace_) > most_size)
        throw InputError(tr("a loop runs too long, and has no counter that tells when it will end"));
    skipper_.visited(at.warp, warp);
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
    const u64 ticks = skipper_.tick(at.warp, ticks_a_reading);
    for (const u32 lane : Lanes{at.lanes}) registers[op.out[0]][lane] = ticks;
}

void Recorder::stopped(const WarpAt& at, StopCause cause, std::string_view /*detail*/) {
    const bool rests_on_values = cause == StopCause::assertion || cause == StopCause::trap;
    if (rests_on_values && skipper_.has_skipped())
        throw InputError(
            tr("line {} tests what a long loop computes, and the model skips most of its rounds", at.line));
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
                for (const auto count :
                     {&Visit::instructions, &Visit::lane_instructions, &Visit::operations, &Visit::float_operations,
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
