#pragma once

#include "core/non_finite.h"
#include "launch/run_result.h"

namespace warplens {

/// One operation that gave a NaN or an infinity.
struct NonFiniteStep {
    ThreadAtLine at;
    double result = 0;
    std::string arithmetic;  ///< "inf / inf". Empty inside a library's function, whose steps would say nothing.
    bool divides_by_zero = false;
};

/// Where a NaN or an infinity arose.
struct NonFiniteOrigin {
    NonFiniteStep step;
    std::optional<NonFiniteStep> cause;   ///< For a NaN that was computed from an infinity: where that arose.
    bool is_from_given_infinity = false;  ///< That infinity was an input or a constant.
};

/// Among the elements of a buffer that the launch has written. Its maps must have their used elements.
NonFiniteSet non_finite_written(const RunResult& result, size_t buffer);

/// Whether the launch has written a NaN, and read no array that held one.
bool is_nan_computed(const RunResult& result);

/// Sets CheckReport::non_finite.
void note_non_finite_values(RunResult& result);

/// "... computes 3e+38 * 2 on line 8, which overflows to inf", after the name of the thread.
Message describe(const NonFiniteStep& step, const LaunchConfig& launch);
Message fix_for(const NonFiniteOrigin& origin);
Finding nan_finding(const BoundLaunch& bound, const NonFiniteOrigin& origin);

}  // namespace warplens
