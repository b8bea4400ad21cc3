#include "analysis/trace/tracer.h"

#include "analysis/trace/trace_access.h"

namespace warplens {

bool Tracer::add(Step step) {
    if (trace_.steps.size() + trace_.values.size() >= limits::trace_entries) {
        trace_.truncated = true;
        when_full_();
        return false;
    }
    step.first_value = static_cast<u32>(trace_.values.size());
    trace_.steps.push_back(step);
    return true;
}

void Tracer::block_started(u32 block) {
    trace_.block = block;
    line_of_thread_.assign(bound_.launch().block_threads(), 0);
}

void Tracer::accessed(const Access& access) {
    const Space space = bound_.regions[access.region].space;
    if (space == Space::local && writes(access.kind)) assign_variables_in(bound_, access, *this);
    // Debug code keeps temporaries in local memory, which would bury the accesses that the source shows.
    if ((space == Space::local || space == Space::parameter) && access.valid() == access.at.lanes) return;
    if (!add({StepKind::access, access.at, access.kind, access.region, access.bytes, access.stray | access.misaligned}))
        return;
    for (const u32 lane : Lanes{access.at.lanes}) trace_.values.push_back({access.offset[lane], access.data[lane]});
}

void assign_variables_in(const BoundLaunch& bound, const Access& store, Observer& observer) {
    for (u32 index = 0; index < bound.variables.size(); ++index) {
        const Variable& variable = bound.variables[index];
        if (variable.region != store.region) continue;
        WarpAt at = store.at;
        at.lanes = 0;
        Row values{};
        for (const u32 lane : Lanes{store.valid()}) {
            const u64 skip = variable.offset - static_cast<u64>(store.offset[lane]);
            if (skip >= store.bytes || skip + size_of(variable.type) > store.bytes) continue;
            at.lanes |= lane_bit(lane);
            values[lane] = load_bits(&store.data[lane][skip], size_of(variable.type));
        }
        if (at.lanes != 0) observer.assigned(at, index, values);
    }
}

void Tracer::assigned(const WarpAt& at, u32 variable, const Row& values) {
    if (!add({.kind = StepKind::assignment, .at = at, .subject = variable})) return;
    for (const u32 lane : Lanes{at.lanes}) {
        store_bits(trace_.values.emplace_back().data.data(), values[lane], size_of(bound_.variables[variable].type));
    }
}

void Tracer::line_entered(const WarpAt& at, CodePlace /*place*/) {
    bool moved = false;
    for (const u32 lane : Lanes{at.lanes}) {
        int& line = line_of_thread_[at.warp * warp_size + lane];
        moved |= line != at.line;
        line = at.line;
    }
    if (moved) add({.kind = StepKind::line, .at = at});
}

void Tracer::decided(const WarpAt& at, Mask found_true) {
    add({.kind = StepKind::decision, .at = at, .marked = found_true});
}

void Tracer::barrier_reached(const WarpAt& at, u32 /*barrier*/) {
    add({.kind = StepKind::barrier_wait, .at = at});
}

Trace Tracer::finish() {
    std::vector<std::vector<bool>> loaded(bound_.regions.size());
    for_each_access(bound_, trace_, trace_.steps.size(), [&](const LaneAccess& access) {
        if (access.space != Space::shared || access.is_dropped) return;
        std::vector<bool>& is_loaded = loaded[access.region()];
        is_loaded.resize(std::max<size_t>(is_loaded.size(), access.end));
        u16& unloaded = trace_.value(access.step, access.thread - access.step.at.lane_zero).unloaded;
        for (i64 element = access.element; element < access.end; ++element) {
            if (reads(access.step.access) && !is_loaded[element])
                unloaded |= static_cast<u16>(1U << (element - access.element));
            if (access.is_write()) is_loaded[element] = true;
        }
    });
    return std::move(trace_);
}

}  // namespace warplens
