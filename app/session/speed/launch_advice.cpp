#include "session/speed/launch_advice.h"

#include <cmath>

#include "timing/explain.h"

namespace warplens {
namespace {

void keep_points(SweepPlan& plan, const std::function<bool(const SweepPoint&)>& keeps) {
    for (size_t index = plan.documents.size(); index-- > 0;) {
        if (keeps(plan.sweep.points[index])) continue;
        plan.sweep.points.erase(plan.sweep.points.begin() + static_cast<i64>(index));
        plan.documents.erase(plan.documents.begin() + static_cast<i64>(index));
    }
}

/// How far a point is from what usually does best: a block of 256 threads whose rows fill a warp, and a grid that
/// fills the GPU.
double distance_from_usual(SweepKind kind, const SweepPoint& point, const gpu::Occupancy& occupancy) {
    const auto distance = [](u64 size, u64 usual) {
        return std::abs(std::log2(static_cast<double>(size) / static_cast<double>(usual)));
    };
    if (kind == SweepKind::grid) return distance(point.x, u64{2} * occupancy.blocks * occupancy.multiprocessors);
    return distance(point.x * point.y, 256) + (kind == SweepKind::shape ? distance(point.x, warp_size) / 2 : 0);
}

model::Advice advice_for(const Sweep& sweep, const SweepPoint& point, const model::Estimate& now) {
    const model::Estimate& then = *point.timing.estimate;
    model::Advice advice{.kind = sweep.kind == SweepKind::grid ? "grid-size" : "block-size",
                         .fix = tr("Launch {}.", name_of(sweep, point)),
                         .seconds = then.seconds};
    const u64 warps_now = u64{now.resident_warps} * now.busy_sms;
    const u64 warps_then = u64{then.resident_warps} * then.busy_sms;
    if (now.limit == model::Limit::latency && warps_then > warps_now) {
        advice.title = tr("More warps would hide the wait");
        advice.message = tr("With {} at once in place of {}, some compute while others wait.",
                            counted(warps_then, "warp"), grouped(warps_now));
    } else if (then.launch.grid.count() < now.launch.grid.count() &&
               (now.limit == model::Limit::block_starts || sweep.kind == SweepKind::grid)) {
        advice.title = tr("Fewer blocks would do");
        advice.message = tr("{} would do the work of these {}, with more in each.",
                            counted(then.launch.grid.count(), "block"), grouped(now.launch.grid.count()));
    } else if (then.counts.sectors.factor() * model::least_gain < now.counts.sectors.factor()) {
        advice.title = tr("Wider rows would coalesce");
        advice.message = tr("Warps would use {:.0f}% of the bytes that they touch, and not {:.0f}%.",
                            100 / then.counts.sectors.factor(), 100 / now.counts.sectors.factor());
    } else {
        advice.title = tr("Another launch would be quicker");
        advice.message = tr("The same work would take {:.0f}% of the time.", 100 * then.seconds / now.seconds);
    }
    return advice;
}

std::optional<Suggestion> try_usual_launch(Profiler& profiler, SweepPlan plan, const model::Estimate& estimate,
                                           const std::stop_token& stop) {
    Sweep& sweep = plan.sweep;
    const LaunchConfig usual = std::ranges::min(sweep.points, {}, [&](const SweepPoint& point) {
                                   return distance_from_usual(sweep.kind, point, estimate.occupancy);
                               }).spec.launch;
    keep_points(plan, [&](const SweepPoint& point) { return point.spec.launch == usual; });
    // Checking that a launch is sound takes longer than estimating it.
    const model::EstimatePtr other = usual == estimate.launch
                                         ? nullptr
                                         : profiler.estimate(sweep.points[0].spec, sweep.request, false, stop).estimate;
    if (!other || estimate.seconds < model::least_gain * other->seconds) return std::nullopt;
    run_sweep(profiler, sweep, {}, stop);
    const SweepPoint& point = sweep.points[0];
    if (!point.counts()) return std::nullopt;
    return Suggestion{advice_for(sweep, point, estimate), plan.documents[0], name_of(sweep, point)};
}

}  // namespace

std::vector<Suggestion> suggestions_for(Profiler& profiler, const Document& document, const ResolvedLaunch& resolved,
                                        const TimingChoice& choice, const model::Estimate& estimate,
                                        const std::stop_token& stop) {
    std::vector<Suggestion> suggestions;
    suggestions.reserve(estimate.advice.size());
    for (const model::Advice& advice : estimate.advice) suggestions.push_back({advice});
    for (const SweepKind kind : sweeps_for(document, resolved)) {
        if (kind == SweepKind::size || estimate.seconds < model::least_gain * estimate.seconds_of(model::Limit::launch))
            continue;
        try {
            const SweepPlan plan =
                plan_alternatives(document, document_to_time(document, choice), resolved, kind, choice.cache);
            if (auto suggestion = try_usual_launch(profiler, plan, estimate, stop))
                suggestions.push_back(std::move(*suggestion));
        } catch (const InputError&) {
            break;  // The launch itself is faulty, and its findings say so.
        }
    }
    std::ranges::stable_sort(suggestions, {}, [](const Suggestion& it) { return it.advice.seconds; });
    return suggestions;
}

SweepPlan plan_neighbours(const Document& document, const ResolvedLaunch& resolved, const TimingChoice& choice) {
    constexpr u64 most_grids = 10;
    const std::vector<SweepKind> kinds = sweeps_for(document, resolved);
    if (kinds.empty() || kinds[0] == SweepKind::size) throw InputError(tr("this kernel's blocks are fixed"));
    SweepPlan plan = plan_alternatives(document, document_to_time(document, choice), resolved, kinds[0], choice.cache);
    const u64 fewest_blocks = plan.sweep.points.front().x;
    const bool are_squares =
        std::ranges::all_of(plan.sweep.points, [](const SweepPoint& point) { return point.x == point.y; });
    keep_points(plan, [&](const SweepPoint& point) {
        if (kinds[0] == SweepKind::grid) return point.x < fewest_blocks << most_grids;
        if (kinds[0] == SweepKind::block) return std::has_single_bit(point.x);
        return are_squares || point.x == point.y || point.x * point.y == 256;
    });
    return plan;
}

}  // namespace warplens
