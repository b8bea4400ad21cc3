#pragma once

#include "model/estimate.h"

/// Estimates in words. Every figure in them comes from the simulation.
namespace warplens::model {

/// To two significant digits, which is all that an estimate has.
double two_digits(double value);
/// "240 µs", "2.1 ms".
std::string rough_seconds(double seconds);
/// A measurement as "1.23 ms", and an estimate as "≈ 1.2 ms".
std::string time_text(double seconds, bool is_estimate);
/// "2.9 TB/s", for the unit "B/s".
std::string rough_rate(double rate, std::string_view unit);

/// "estimated for an NVIDIA H200", and for published figures that they were never checked.
Message origin_of(const Gpu& gpu);

/// "Memory bandwidth", and what it is, for a beginner.
Message title_of(Limit limit);
Message meaning_of(Limit limit);

/// What holds the launch back, in a sentence or two.
Message explain(const Estimate& estimate);

}  // namespace warplens::model
