#include "backends/emulator/runs/core.h"

#include "compiler/kernel_cache.h"

namespace warplens::emulator {
namespace {

/// How many blocks can share a warp. Their order changes, so only the prechecks can tell that it does not matter.
u32 pack_for(const BoundLaunch& bound, const RunPlan& plan, const Program& program) {
    const auto is_private = [](const Op& op) {
        constexpr std::array codes{OpCode::compute,       OpCode::compute_rounded, OpCode::branch,
                                   OpCode::exit,          OpCode::note_assignment, OpCode::undefine,
                                   OpCode::check_integers};
        return op.code == OpCode::access ? op.access != AccessKind::atomic : std::ranges::count(codes, op.code) > 0;
    };
    const bool can_pack = plan.checks == Checks::prechecks && bound.shared_bytes == 0 &&
                          !(bound.thread_map.by_position && plan.is_drawn) &&
                          std::ranges::all_of(program.ops, is_private);
    return can_pack ? std::max(1U, warp_size / bound.launch().block_threads()) : 1;
}

/// Each core keeps its own records of the elements that deferred atomics update.
u64 most_deferred_elements(const SharedRun& run) {
    constexpr u64 spare_records = u64{1} << 25;
    return run.maps ? spare_records / run.cores : ~u64{0};
}

}  // namespace

SharedRun::SharedRun(const BoundLaunch& launch, const RunPlan& run_plan, u64 core_count)
    : bound(launch), plan(run_plan), cores(core_count), memory(initial_memory(launch, plan.shares_inputs)) {
    if (plan.makes_maps) maps.emplace(bound, cores > 1, plan.is_drawn);
    if (bound.refusal) return;
    const bool watches_some = plan.makes_maps || plan.checks != Checks::none;
    if (watches_some)
        watched = decode(bound.kernel->flat, bound, plan.checks == Checks::none ? Detail::maps : Detail::checks);
    if (!watches_some || (plan.sample && !plan.runs_only_sample))
        lean = decode(bound.kernel->flat, bound, Detail::values);
    if (watched) pack = pack_for(bound, plan, *watched);
}

Core::Core(SharedRun& run)
    : run_(run),
      usage_(run.bound, {run.plan.shares_inputs, run.cores > 1, run.pack}),
      checks_(run.bound, run.plan.checks == Checks::exact, run.cores == 1 && run.maps),
      traffic_(run.bound, report_, run.pack),
      atomics_(run.bound, run.order, most_deferred_elements(run), run.abandon.get_token()) {
    std::vector<Observer*> observers = make_observers();
    if (run.lean) {
        UsageRecorder& usage =
            lean_usage_.emplace(run.bound, UsageRecorder::Rules{run.plan.shares_inputs, run.cores > 1});
        lean_
            .emplace(*run.lean, run.bound, run.memory, std::vector<Observer*>{&usage, &output_},
                     run.abandon.get_token())
            .tell_only(usage);
    }
    if (run.watched) {
        watched_.emplace(*run.watched, run.bound, run.memory, std::move(observers), run.abandon.get_token());
        watched_->pack_blocks(run.pack);
        const auto was_written = [this](u32 region, u64 byte) {
            const BitSet& written = lean_usage_.value().used(region).written;
            return written.size() > 0 && written.contains(byte / run_.bound.regions[region].shape.element_bytes());
        };
        if (run.plan.checks == Checks::none) {
            watched_->tell_only(usage_, &recorder_.value());
        } else {
            watched_->follow_undefined_values(run.plan.checks == Checks::exact,
                                              lean_ ? was_written : UndefinedValues::IsSet());
        }
    }
    for (std::optional<Machine>* machine : {&watched_, &lean_}) {
        if (*machine && run.cores > 1) (*machine)->defer_atomics(atomics_);
    }
}

std::vector<Observer*> Core::make_observers() {
    std::vector<Observer*> observers;
    if (run_.maps) recorder_.emplace(run_.bound, *run_.maps, usage_, run_.pack);
    if (run_.plan.checks == Checks::prechecks)
        observers = {&global_precheck_.emplace(run_.bound, usage_, recorder_.value()),
                     &shared_precheck_.emplace(run_.bound)};
    if (run_.plan.checks != Checks::none) std::ranges::copy(checks_.observers(), std::back_inserter(observers));
    observers.push_back(&usage_);
    if (recorder_) observers.push_back(&*recorder_);
    if (run_.plan.checks != Checks::none) observers.insert(observers.end(), {&traffic_, &output_});
    return observers;
}

u64 Core::requests() const {
    return (watched_ ? watched_->requests() : 0) + (lean_ ? lean_->requests() : 0);
}

bool Core::run_block(u32 block) {
    const RunPlan& plan = run_.plan;
    if (!watched_ || (plan.sample && !std::ranges::binary_search(*plan.sample, block)))
        return lean_.value().run_block(block);

    const u64 packs = divide_up(run_.bound.launch().grid.count(), run_.pack);
    watched_->limit_requests(plan.budget && block == 0 ? *plan.budget / packs : ~u64{0});
    const bool goes_on = watched_->run_block(block);
    if (!goes_on && run_.pack > 1) throw Rerun(Rerun::Need::exact_checks);
    if (run_.cores > 1 && checks_.needs_one_core()) throw Rerun(Rerun::Need::one_core);
    return goes_on;
}

void Core::join_usage() {
    if (lean_usage_) usage_.join(std::move(*lean_usage_));
    lean_usage_.reset();
}

void Core::add(Core& other) {
    join_usage();
    other.join_usage();
    usage_.add(std::move(other.usage_));
    output_.add(other.output_, run_.bound.launch());
    checks_.merge(other.checks_);
    for (const auto& [key, count] : other.report_.traffic) report_.traffic[key] += count;
}

RunResult Core::finish(std::list<Core>& all) {
    const BoundLaunch& bound = run_.bound;
    join_usage();
    RunResult result{.maps = usage_.finish(), .report = std::move(report_)};
    AccessMaps& maps = result.maps;
    checks_.add_to(result.report);
    for (Core& core : all) {
        if (core.recorder_) core.recorder_->flush(maps.totals);
        if (core.watched_) result.report.requests_checked += core.watched_->requests();
        result.report.blocks_interact |= core.atomics_.was_used();
    }
    maps.has_owners = run_.maps.has_value();
    if (run_.maps) run_.maps->finish(maps);
    maps.data.resize(thread_map_index(bound) + 1);
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer)
        maps.data[map_index(buffer, MapKind::values)] = std::move(run_.memory[bound.buffers[buffer]]);
    return result;
}

}  // namespace warplens::emulator
