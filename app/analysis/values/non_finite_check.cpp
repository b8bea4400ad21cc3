#include "analysis/values/non_finite_check.h"

#include <cmath>

#include <ranges>
#include "core/finding.h"

namespace warplens {

NonFiniteSet non_finite_written(const RunResult& result, size_t buffer) {
    const Shape& shape = result.bound().buffer(buffer).shape;
    NonFiniteSet found;
    if (!is_float(shape.type) || result.maps.totals[buffer].writes == 0) return found;
    const std::span<const u8> values = result.maps.values(buffer).as<u8>();
    const u64 size = shape.element_bytes();
    result.maps.used[buffer].written.for_runs([&](u64 first, u64 end) {
        found.insert(non_finite_in(shape.type, values.subspan(first * size, (end - first) * size)));
    });
    return found;
}

bool is_nan_computed(const RunResult& result) {
    const BoundLaunch& bound = result.bound();
    const auto buffers = std::views::iota(size_t{0}, bound.refusal ? 0 : bound.buffers.size());
    const auto gets_nan = [&](size_t buffer) { return non_finite_written(result, buffer).contains(NonFinite::nan); };
    const auto gives_nan = [&](size_t buffer) {
        const Region& region = bound.buffer(buffer);
        return result.maps.totals[buffer].reads > 0 && region.contents &&
               non_finite_in(region.shape.type, region.contents->as<u8>()).contains(NonFinite::nan);
    };
    return std::ranges::any_of(buffers, gets_nan) && std::ranges::none_of(buffers, gives_nan);
}

void note_non_finite_values(RunResult& result) {
    const BoundLaunch& bound = result.bound();
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        const NonFiniteSet found = non_finite_in(bound.buffer(buffer).shape.type, result.maps.values(buffer).as<u8>());
        if (!found.empty()) result.report.non_finite[bound.buffers[buffer]] = found;
    }
}

Message describe(const NonFiniteStep& step, const LaunchConfig& launch) {
    const Message who = thread_name(launch, step.at.thread);
    const std::string value = format_value(Scalar::f64, bits_of(Scalar::f64, step.result));
    if (step.arithmetic.empty()) return tr("a function that {} calls on line {} gives {}", who, step.at.line, value);
    if (std::isnan(step.result) || step.divides_by_zero)
        return tr("{} computes {} on line {}, which is {}", who, step.arithmetic, step.at.line, value);
    return tr("{} computes {} on line {}, which overflows to {}", who, step.arithmetic, step.at.line, value);
}

Message fix_for(const NonFiniteOrigin& origin) {
    const NonFiniteStep& first = origin.cause ? *origin.cause : origin.step;
    if (first.divides_by_zero) return tr("Test the divisor first, or add a small number to it.");
    if (origin.is_from_given_infinity)
        return tr(
            "That infinity is an input or a constant. Leave out the values that are infinite, or use a large number.");
    if (std::isnan(first.result))
        return tr("Check that the operand is in range: sqrt and log need one that is not negative.");
    return tr(
        "Keep the values in range: subtract the maximum before exp, keep log off 0, or take a smaller step if they "
        "grow from one round to the next.");
}

Finding nan_finding(const BoundLaunch& bound, const NonFiniteOrigin& origin) {
    Finding finding{.kind = FindingKind::not_a_number,
                    .severity = Severity::warning,
                    .message = capitalised(describe(origin.step, bound.launch())) + ".",
                    .fix = fix_for(origin),
                    .culprits = {origin.step.at}};
    if (origin.cause) {
        finding.message = tr("{}. Then {}.", capitalised(describe(*origin.cause, bound.launch())),
                             describe(origin.step, bound.launch()));
        finding.culprits.insert(finding.culprits.begin(), origin.cause->at);
    }
    finding.message += " " + tr("That NaN (not a number) reaches the results.");
    return finding;
}

}  // namespace warplens
