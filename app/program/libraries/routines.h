#pragma once

#include <stop_token>

#include "model/gpu.h"
#include "program/libraries/operands.h"

namespace warplens {

/// Computes a call whose operands have no fault, and stores its results. Throws Cancelled.
void compute(const LibraryOperands& call, const std::stop_token& stop);

/// Floating-point operations, where a multiply-add counts as two.
double operations_in(const LibraryOperands& call);
/// A rough estimate, by the arithmetic and by `bytes` of memory traffic.
double seconds_for(const LibraryOperands& call, u64 bytes, const model::Gpu& gpu);

/// The first element.
double number_in(const Bytes& elements, Element element);

}  // namespace warplens
