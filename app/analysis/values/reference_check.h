#pragma once

#include "launch/run_result.h"

namespace warplens {

/// The share by which a value of that type may differ from the reference's: floats that are summed in another order do.
double tolerance_of(const LaunchSpec& spec, Scalar type);

/// Tells whether an element is near enough to the reference's.
class Comparison {
public:
    /// A sum whose terms cancel is small, but its error is not. So no value counts as smaller than `share_of_mean`.
    Comparison(const Shape& shape, const Bytes& expected, double tolerance, double share_of_mean);

    /// As a share of the wanted value, in the channel that differs most.
    [[nodiscard]] double difference(const u8* got, const u8* wanted) const;
    [[nodiscard]] bool accepts(const u8* got, const u8* wanted) const { return difference(got, wanted) <= tolerance_; }

private:
    Shape shape_;
    double tolerance_;
    double floor_ = 0;
};

/// Adds the finding for the wrong elements of a buffer, of which there is one at least, and keeps what was expected
/// there. Returns what they have in common.
Message report_wrong(RunResult& result, size_t buffer, const std::vector<u64>& wrong, const Bytes& expected);

/// Compares the elements that a lesson's launch wrote in its output with the reference's, and reports any that differ.
void compare_with_reference(RunResult& result, const Bytes& expected);

}  // namespace warplens
