#pragma once

#include "session/pipeline.h"
#include "session/sweep_plan.h"

namespace warplens {

/// Advice, and where the sliders can try it, the document with that change.
struct Suggestion {
    model::Advice advice;
    std::optional<Document> change;
    Message change_name;  ///< "1,056 blocks".
};

/// The estimate's advice on the code, and that on the launch, with the greatest gain first. `estimate` is that of the
/// document under `choice`. Throws Cancelled.
std::vector<Suggestion> suggestions_for(Profiler& profiler, const Document& document, const ResolvedLaunch& resolved,
                                        const TimingChoice& choice, const model::Estimate& estimate,
                                        const std::stop_token& stop = {});

/// The few launches that the Speed view sets beside this one: other grids for a kernel that loops over its grid, and
/// otherwise other blocks. Throws InputError when there are none.
SweepPlan plan_neighbours(const Document& document, const ResolvedLaunch& resolved, const TimingChoice& choice);

}  // namespace warplens
