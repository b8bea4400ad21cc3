#include "analysis/tracer.h"

#include "model/limits.h"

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
    line_of_thread_.assign(job_.launch().block_threads(), 0);
}

void Tracer::accessed(const Access& access) {
    const Space space = job_.regions[access.region].space;
    if (space == Space::local && writes(access.kind)) note_variables_in(access);
    // Debug code keeps temporaries in local memory, which would bury the accesses that the source shows.
    if ((space == Space::local || space == Space::parameter) && access.valid() == access.at.lanes) return;
    if (!add({StepKind::access, access.at, access.kind, access.region, access.bytes, access.stray | access.misaligned}))
        return;
    for (const u32 lane : Lanes{access.at.lanes}) trace_.values.push_back({access.offset[lane], access.data[lane]});
}

void Tracer::note_variables_in(const Access& store) {
    for (u32 index = 0; index < job_.variables.size(); ++index) {
        const Variable& variable = job_.variables[index];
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
        if (at.lanes != 0) assigned(at, index, values);
    }
}

void Tracer::assigned(const WarpAt& at, u32 variable, const Row& values) {
    if (!add({.kind = StepKind::assignment, .at = at, .subject = variable})) return;
    for (const u32 lane : Lanes{at.lanes}) {
        store_bits(trace_.values.emplace_back().data.data(), values[lane], size_of(job_.variables[variable].type));
    }
}

void Tracer::line_entered(const WarpAt& at) {
    bool moved = false;
    for (const u32 lane : Lanes{at.lanes})
        moved |= std::exchange(line_of_thread_[at.warp * warp_size + lane], at.line) != at.line;
    if (moved) add({.kind = StepKind::line, .at = at});
}

void Tracer::decided(const WarpAt& at, Mask found_true) {
    add({.kind = StepKind::decision, .at = at, .marked = found_true});
}

void Tracer::barrier_reached(const WarpAt& at, u32 /*barrier*/) {
    add({.kind = StepKind::barrier_wait, .at = at});
}

void Tracer::barrier_released() {
    add({.kind = StepKind::barrier_release});
}

void Tracer::exited(const WarpAt& at) {
    add({.kind = StepKind::exit, .at = at});
}

}  // namespace warplens
