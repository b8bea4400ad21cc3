// A call of cuBLAS or cuRAND: its place in the trace and in its stream, its time and its error.
#include "program/libraries/routines.h"
#include "program/runtime/runtime.h"

namespace warplens {
namespace {

constexpr i64 most_batches = i64{1} << 24;

std::optional<Scalar> scalar_for(Element element) {
    if (element == Element::single) return Scalar::f32;
    return element == Element::real64 ? std::optional(Scalar::f64) : std::nullopt;
}

/// A kernel that is given the array later may know better.
void give_types(const LibraryOperands& operands, ProgramMemory& memory) {
    for (const PlacedOperand* operand : {&operands.a, &operands.b, &operands.c}) {
        const std::optional<Scalar> type = scalar_for(operand->given.element);
        for (const PlacedOperand::Matrix& matrix : operand->matrices) {
            Shape& shape = memory[matrix.allocation].shape;
            if (type && shape == plain_shape(shape.bytes()) && shape.bytes() % size_of(*type) == 0)
                shape = {*type, 1, shape.bytes() / size_of(*type)};
        }
    }
}

}  // namespace

CudaCode Runtime::call_library(const CallSite& site, const LibraryCall& call) {
    if (!begin(site, HostCall::Kind::library) || fault_ != CudaCode::success) return end(site, CudaCode::success);
    if (!streams_.has_stream(call.stream)) return end(site, CudaCode::invalid_handle);
    // A stride or an increment of 0 lets small arrays stand for any number of elements.
    if (call.batches > most_batches || std::max(call.a.columns, call.c.columns) > static_cast<i64>(memory_bytes()))
        throw InputError(tr("warplens does not support {}", tr("so large a call of {}", site.function)));
    const LibraryOperands operands(call, memory_, host_);
    give_types(operands, memory_);
    const std::vector<SharedFootprint> footprints = operands.footprints();
    observers_.notify(&RuntimeObserver::library_called, site, operands, footprints);

    if (const PlacedOperand* faulty = operands.first_faulty()) {
        // The error is the library's own, so cudaGetLastError does not give it.
        if (faulty->fault <= OperandFault::short_lead) {
            step().error = "CUBLAS_STATUS_INVALID_VALUE";
            return CudaCode::invalid_value;
        }
        if (faulty->fault != OperandFault::outside) fault_ = CudaCode::illegal_address;
        return end(site, CudaCode::success);
    }
    library_results_.compute_unless_repeated(operands, footprints, memory_, options_.stop);

    u64 bytes = 0;
    for (const SharedFootprint& footprint : footprints)
        bytes += bytes_in(footprint->read) + bytes_in(footprint->written);
    const Stamp stamp = enqueue(call.stream, {seconds_for(operands, bytes, gpu())});
    latest_launch_ = stamp;
    for (const SharedFootprint& footprint : footprints) {
        note_uses(*footprint);
        add_work(site, stamp, footprint);
    }
    observers_.notify(&RuntimeObserver::launched, site, footprints, nullptr);
    if (operands.c.is_on_host()) {
        streams_.await_stream(call.stream);
        after_wait(false);
    }
    return end(site, CudaCode::success);
}

}  // namespace warplens
