// Each warp issues its steps in order, when their inputs are ready and its scheduler and their unit are free. The warp
// that can go first is simulated next, so no cycle is spent on those that wait.
#include "model/sm/sm.h"

#include <cmath>
#include <queue>

namespace warplens::model {
namespace {

/// A register's value, on its way.
struct Pending {
    double ready = 0;
    int line = 0;
    u16 region = 0;  ///< 0 unless it comes from memory.
};

struct Warp {
    u32 place = 0;  ///< Of its block, among the resident ones.
    u32 scheduler = 0;
    const WarpTrace* trace = nullptr;
    const Visit* visit = nullptr;
    const Step* step = nullptr;
    const Step* passage_end = nullptr;
    double now = 0;
    double weight = 1;
    double skipped_lines = 0;
    Span latest;
    double wakes_at = 0;  ///< Its visit lasts until then at least.
    std::vector<Pending> slots;
};

struct ResidentBlock {
    size_t number = 0;
    double start = 0;
    double end = 0;
    u32 running = 0;
    std::vector<u32> at_barrier;
    std::map<u64, Server> words;  ///< Of shared memory, which atomics swap.
    double cycles = 0;            ///< Summed over its warps, as is the next.
    double weighted_cycles = 0;
};

struct WarpScheduler {
    Server issue;
    std::array<Server, pipe_count> pipes;
};

class Sm {
public:
    Sm(const Setting& setting, std::span<const BlockTrace* const> blocks)
        : setting_(setting),
          gpu_(setting.gpu),
          blocks_(blocks),
          block_warps_(static_cast<u32>(blocks[0]->warps.size())),
          memory_(setting),
          places_(std::min<size_t>(setting.spread.resident, blocks.size())),
          warps_(places_.size() * block_warps_, {.slots = std::vector<Pending>(setting.code.slots)}) {
        for (WarpScheduler& scheduler : schedulers_) {
            scheduler.issue.has_queue = setting.has_queues;
            for (Server& pipe : scheduler.pipes) pipe.has_queue = setting.has_queues;
        }
        run_.residences.resize(blocks.size());
        restart_timeline(0);
    }

    SmRun run() {
        for (u32 place = 0; place < places_.size(); ++place) start_block(place, 0);
        while (!queue_.empty()) {
            const u32 index = queue_.top().second;
            queue_.pop();
            issue(index);
        }
        const double end = std::max(end_, memory_.drained_at());
        run_.cycles = end * (cycles_ > 0 ? weighted_cycles_ / cycles_ : 1);
        run_.timeline.end = std::min(run_.timeline.end, end_);
        for (const WarpScheduler& scheduler : schedulers_) {
            const auto* const busiest = std::ranges::max_element(scheduler.pipes, {}, &Server::busy);
            if (std::max(scheduler.issue.busy, busiest->busy) <= run_.arithmetic) continue;
            run_.arithmetic = std::max(scheduler.issue.busy, busiest->busy);
            run_.busiest_unit = busiest->busy > scheduler.issue.busy
                                    ? static_cast<Unit>(busiest - scheduler.pipes.data())
                                    : Unit::issue_only;
        }
        run_.l1 = std::max(memory_.l1.busy, memory_.constant_cache.busy);
        run_.l2 = std::max(memory_.l2.busy, memory_.port.busy);
        run_.dram = memory_.dram.busy;
        run_.atomics = std::max(run_.atomics, memory_.atomics.busy);
        return std::move(run_);
    }

private:
    void start_block(u32 place, double earliest) {
        const double start = std::max(earliest, next_start_);
        // The GPU hands out one block at a time, to each SM in turn.
        if (setting_.has_queues) next_start_ = start + gpu_.block_start_seconds * gpu_.clock_hz * setting_.spread.sms();
        // A later wave shows the SM as it mostly is. In the first, all blocks are in step. Failing that, the SM is
        // shown once it has filled.
        const size_t wave = started_ / places_.size();
        const bool fills = started_ + 1 == places_.size() && blocks_.size() > places_.size();
        if (fills || (started_ % places_.size() == 0 && wave > 0 && wave + 2 <= blocks_.size() / places_.size()))
            restart_timeline(start);
        places_[place] = {.number = started_, .start = start, .running = block_warps_};
        const BlockTrace& block = *blocks_[started_++];
        for (u32 rank = 0; rank < block_warps_; ++rank) {
            const u32 index = place * block_warps_ + rank;
            Warp& warp = warps_[index];
            warp.place = place;
            // The first warps of blocks often have the most to do, and do not all get one scheduler.
            warp.scheduler = (index + (block_warps_ % schedulers == 0 ? started_ : 0)) % schedulers;
            warp.trace = &block.warps[rank];
            warp.now = start + rank * gpu_.warp_start_cycles;
            enter(warp, warp.trace->visits.data());
            advance(index);
        }
    }

    void enter(Warp& warp, const Visit* visit) {
        const std::vector<Step>& steps = setting_.code.passages[visit->passage].steps;
        warp.visit = visit;
        warp.wakes_at = warp.now + visit->least_cycles + visit->least_nanoseconds * 1e-9 * gpu_.clock_hz;
        warp.step = steps.data();
        warp.passage_end = steps.data() + steps.size();
        if (visit != warp.trace->visits.data() && visit->weight < (visit - 1)->weight)
            memory_.evict(std::exchange(warp.skipped_lines, 0));
        warp.weight = visit->weight;
        // Full warps would need so much fewer visits.
        if (setting_.remedy == Remedy::no_divergence && visit->instructions > 0)
            warp.weight *= static_cast<double>(visit->lane_instructions) / visit->instructions / warp.trace->lanes;
    }

    /// Moves a warp on to its next instruction, and queues it for the time at which that has its inputs.
    void advance(u32 index) {
        Warp& warp = warps_[index];
        for (;; ++warp.step) {
            while (warp.step == warp.passage_end) {
                if (warp.wakes_at > warp.now)
                    spend(index, warp.wakes_at, Activity::computes,
                          setting_.code.passages[warp.visit->passage].pause_line);
                if (warp.visit == &warp.trace->visits.back()) return finish_warp(warp);
                enter(warp, warp.visit + 1);
            }
            const Pending* latest = warp.slots.data();
            for (const u32 slot : warp.step->in) {
                if (warp.slots[slot].ready > latest->ready) latest = &warp.slots[slot];
            }
            if (warp.step->unit == Unit::none) {
                warp.slots[warp.step->out] = *latest;
                continue;
            }
            const double ready = latest->ready + (warp.step->unit == Unit::branch ? gpu_.test_cycles : 0);
            spend(index, ready, latest->region != 0 ? Activity::waits_for_memory : Activity::computes, latest->line,
                  latest->region);
            queue_.emplace(warp.now, index);
            return;
        }
    }

    [[nodiscard]] Unit unit_for(const Step& step, const WarpScheduler& scheduler) const {
        const auto free_at = [&](Unit unit) { return scheduler.pipes[static_cast<size_t>(unit)].free_at; };
        if (step.unit == Unit::add)
            return free_at(Unit::integer) <= free_at(Unit::multiply) ? Unit::integer : Unit::multiply;
        if (setting_.remedy != Remedy::no_doubles) return step.unit;
        if (step.unit == Unit::double_conversion) return Unit::issue_only;
        return step.unit == Unit::fp64 ? Unit::fp32 : step.unit;
    }

    [[nodiscard]] double issue_cycles(Unit unit) const {
        if (unit == Unit::branch) return gpu_.branch_issue_cycles;
        return unit == Unit::fp64 ? gpu_.fp64_issue_cycles : 1;
    }

    void issue(u32 index) {
        Warp& warp = warps_[index];
        const Step& step = *warp.step++;
        WarpScheduler& scheduler = schedulers_[warp.scheduler];
        const Unit unit = unit_for(step, scheduler);
        double start = warp.now + scheduler.issue.serve(warp.now, issue_cycles(unit), warp.weight);
        double duration = 1;
        Pending result{start, step.line};
        if (unit < Unit::add) {
            const Pipe& pipe = gpu_.pipe(unit);
            start += scheduler.pipes[static_cast<size_t>(unit)].serve(start, pipe.interval, warp.weight);
            result.ready = start + pipe.latency;
        } else if (unit == Unit::lookup) {
            result.ready = start + gpu_.shared_latency;
        } else if (unit == Unit::branch) {
            duration = gpu_.branch_cycles;
        } else if (unit == Unit::fence) {
            duration = gpu_.fence_cycles;
        } else if (unit == Unit::shuffle) {
            result.ready = memory_.shuffle(start, warp.weight).ready;
        } else if (step.request != no_request) {
            const Request& request = warp.trace->requests[warp.visit->first_request + step.request];
            const std::span<const LineUse> lines = blocks_[places_[warp.place].number]->lines_of(request);
            MemorySystem::Reply reply = memory_.request(unit, request, lines, start, warp.weight, warp.skipped_lines);
            if (request.retries > 0) reply.accepted += wait_for_words(warp, lines, start);
            result = {reply.ready, step.line, request.region};
            spend(index, start, Activity::waits_for_unit, step.line);
            spend(index, start = std::max(start, reply.accepted), Activity::waits_for_memory, step.line,
                  request.region);
        } else if (unit == Unit::load || unit == Unit::store) {
            start = memory_.spill(unit, start, warp.weight);
        }
        if (step.out != 0) warp.slots[step.out] = result;
        spend(index, start, Activity::waits_for_unit, step.line);
        spend(index, start + duration, Activity::computes, step.line);
        if (unit == Unit::barrier) {
            places_[warp.place].at_barrier.push_back(index);
            release_barrier(places_[warp.place]);
        } else {
            advance(index);
        }
    }

    /// A swap fails whenever another has come between, so each word gets one update for each round of the loop.
    double wait_for_words(const Warp& warp, std::span<const LineUse> words, double now) {
        if (!setting_.has_queues || setting_.remedy == Remedy::fewer_atomics) return 0;
        double wait = 0;
        for (const LineUse& word : words)
            wait = std::max(wait, places_[warp.place].words[word.line].serve(
                                      now, word.updates * gpu_.shared_retry_cycles, warp.weight));
        return wait;
    }

    /// Only once every warp that still runs has arrived.
    void release_barrier(ResidentBlock& block) {
        if (block.at_barrier.empty() || block.at_barrier.size() < block.running) return;
        double release = block.end;
        for (const u32 index : block.at_barrier) release = std::max(release, warps_[index].now);
        release += gpu_.barrier_cycles;
        for (const u32 index : std::exchange(block.at_barrier, {})) {
            release += gpu_.barrier_warp_cycles;
            spend(index, release, Activity::waits_at_barrier, (warps_[index].step - 1)->line);
            advance(index);
        }
    }

    void finish_warp(const Warp& warp) {
        ResidentBlock& block = places_[warp.place];
        block.end = std::max(block.end, warp.now);
        if (--block.running > 0) return release_barrier(block);
        end_ = std::max(end_, block.end);
        double busiest_word = 0;
        for (const auto& [offset, word] : block.words) busiest_word = std::max(busiest_word, word.busy);
        run_.atomics += busiest_word / static_cast<double>(places_.size());
        cycles_ += block.cycles;
        weighted_cycles_ += block.weighted_cycles;
        run_.residences[block.number] =
            (block.end - block.start) * (block.cycles > 0 ? block.weighted_cycles / block.cycles : 1) +
            gpu_.block_swap_cycles;
        if (started_ < blocks_.size()) start_block(warp.place, block.end + gpu_.block_swap_cycles);
    }

    /// Lets a warp's time pass, up to `until`.
    void spend(u32 index, double until, Activity activity, int line, u16 region = 0) {
        Warp& warp = warps_[index];
        const double cycles = until - warp.now;
        if (cycles <= 0) return;
        ResidentBlock& block = places_[warp.place];
        block.cycles += cycles;
        block.weighted_cycles += cycles * warp.weight;
        if (static_cast<size_t>(line) >= run_.lines.size()) run_.lines.resize(line + 1);
        run_.lines[line] += cycles * warp.weight;
        run_.activities[static_cast<size_t>(activity)] += cycles * warp.weight;
        warp.latest = {warp.now, until, activity, region, line};
        if (warp.now < run_.timeline.end) draw(index, warp.latest);
        warp.now = until;
    }

    void restart_timeline(double start) {
        run_.timeline = {std::vector<std::vector<Span>>(warps_.size()), start, HUGE_VAL};
        for (u32 index = 0; index < warps_.size(); ++index) draw(index, warps_[index].latest);
    }

    void draw(u32 index, Span span) {
        if (span.end <= run_.timeline.start) return;
        constexpr size_t most_spans = 256;
        constexpr double shortest_wait = 8;
        std::vector<Span>& spans = run_.timeline.warps[index];
        if (span.end - span.start < shortest_wait) span.activity = Activity::computes;
        const bool goes_on = !spans.empty() && spans.back().end == span.start &&
                             spans.back().activity == span.activity && spans.back().line == span.line &&
                             spans.back().region == span.region;
        if (goes_on) {
            spans.back().end = span.end;
        } else if (spans.size() < most_spans) {
            spans.push_back(span);
        } else {
            run_.timeline.end = span.start;
        }
    }

    const Setting& setting_;
    const Gpu& gpu_;
    std::span<const BlockTrace* const> blocks_;
    u32 block_warps_;
    MemorySystem memory_;
    std::array<WarpScheduler, schedulers> schedulers_;
    std::vector<ResidentBlock> places_;
    std::vector<Warp> warps_;
    std::priority_queue<std::pair<double, u32>, std::vector<std::pair<double, u32>>, std::greater<>> queue_;
    size_t started_ = 0;
    double next_start_ = 0;
    double end_ = 0;
    double cycles_ = 0;
    double weighted_cycles_ = 0;
    SmRun run_;
};

}  // namespace

SmRun simulate(const Setting& setting, std::span<const BlockTrace* const> blocks) {
    return Sm(setting, blocks).run();
}

}  // namespace warplens::model
