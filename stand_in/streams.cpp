// Streams and events.
#include "channel.h"

using namespace warplens::stand_in;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return call(__func__, protocol::CreateStream{true}).into(stream);
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return call(__func__, protocol::CreateStream{(flags & cudaStreamNonBlocking) == 0}).into(stream);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
    return cudaStreamCreateWithFlags(stream, flags);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return call(__func__, protocol::DestroyStream{stream});
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return call(__func__, protocol::AwaitStream{stream});
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return call(__func__, protocol::QueryStream{stream});
}
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return call(__func__, protocol::OrderStream{stream, event});
}
cudaError_t cudaStreamIsCapturing(cudaStream_t /*stream*/, cudaStreamCaptureStatus* status) {
    return answer(__func__, status, cudaStreamCaptureStatusNone);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = -5;
    return cudaSuccess;
}

// These only tune the L2 cache.
cudaError_t cudaStreamSetAttribute(cudaStream_t /*stream*/, cudaStreamAttrID /*attribute*/,
                                   const cudaStreamAttrValue* /*value*/) {
    return succeed(__func__);
}

cudaError_t cudaCtxResetPersistingL2Cache() {
    return succeed(__func__);
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return call(__func__, protocol::CreateEvent{true}).into(event);
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return call(__func__, protocol::CreateEvent{(flags & cudaEventDisableTiming) == 0}).into(event);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return call(__func__, protocol::DestroyEvent{event});
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return call(__func__, protocol::RecordEvent{event, stream});
}
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
    return cudaEventRecord(event, stream);
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return call(__func__, protocol::AwaitEvent{event});
}
cudaError_t cudaEventQuery(cudaEvent_t event) {
    return call(__func__, protocol::QueryEvent{event});
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    std::int64_t nanoseconds = 0;
    if (const cudaError_t error = call(__func__, protocol::TimeEvents{start, end}).into(&nanoseconds)) return error;
    return answer(__func__, milliseconds, static_cast<double>(nanoseconds) / 1e6);
}
}
// NOLINTEND(readability-identifier-naming)
