#pragma once

#include "session/resolve/resolved_launch.h"
#include "timing/sweep.h"

namespace warplens {

/// A sweep that is not timed yet.
struct SweepPlan {
    Sweep sweep;
    std::vector<Document> documents;  ///< For each point, the learner's document with that point's value in it.
};

/// The sweeps that suit a kernel, the most telling first.
std::vector<SweepKind> sweeps_for(const Document& document, const ResolvedLaunch& resolved);

/// Throws InputError when this kind does not suit the kernel.
SweepPlan plan_sweep(const Document& document, const ResolvedLaunch& resolved, SweepKind kind, CacheState cache);

/// A sweep of estimates over the launches that the sliders can reach at the size of `timed`, which is `document` or its
/// large form. Throws as plan_sweep does.
SweepPlan plan_alternatives(const Document& document, const Document& timed, const ResolvedLaunch& resolved,
                            SweepKind kind, CacheState cache);

/// The blocks with which a lesson's sweeps over the grid and over n are recorded.
std::vector<Dim3> recorded_blocks(const Document& document);

}  // namespace warplens
