// The one device, its limits, and errors.
#include <map>
#include <mutex>

#include "channel.h"
#include "properties.h"

using namespace warplens::stand_in;

namespace {

const char* describe_error(cudaError_t error, bool wants_name) {
    using Text = std::array<char, 256>;
    static std::mutex mutex;
    // Never destroyed, since the program's own destructors may still ask.
    static auto& texts = *new std::map<std::pair<cudaError_t, bool>, Text>;
    const std::scoped_lock lock(mutex);
    Text& text = texts[{error, wants_name}];
    if (text[0] == 0) call("", protocol::DescribeError{error, wants_name, {text.data(), text.size() - 1}});
    return text.data();
}

cudaError_t require_device(const char* function, int device) {
    return device == 0 ? cudaSuccess : fail(function, cudaErrorInvalidDevice);
}

/// By cudaLimit: a thread's stack, the buffer of printf and the heap, as a GPU starts with them.
std::array<size_t, 8> limits{1024, 8650752, 8388608};
unsigned device_flags = 0;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

cudaError_t cudaGetLastError() {
    return call(__func__, protocol::LastError{true});
}
cudaError_t cudaPeekAtLastError() {
    return call(__func__, protocol::LastError{false});
}
const char* cudaGetErrorName(cudaError_t error) {
    return describe_error(error, true);
}
const char* cudaGetErrorString(cudaError_t error) {
    return describe_error(error, false);
}

cudaError_t cudaDeviceSynchronize() {
    return call(__func__, protocol::AwaitDevice{});
}
cudaError_t cudaDeviceReset() {
    return call(__func__, protocol::ResetDevice{});
}

cudaError_t cudaGetDeviceCount(int* count) {
    return answer(__func__, count, 1);
}
cudaError_t cudaGetDevice(int* device) {
    return answer(__func__, device, 0);
}
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
    return answer(__func__, device, 0);
}
cudaError_t cudaSetDevice(int device) {
    return require_device(__func__, device);
}
cudaError_t cudaInitDevice(int device, unsigned /*device_flags*/, unsigned /*flags*/) {
    return require_device(__func__, device);
}
cudaError_t cudaDeviceCanAccessPeer(int* can, int /*device*/, int /*peer*/) {
    return answer(__func__, can, 0);
}
cudaError_t cudaDriverGetVersion(int* version) {
    return answer(__func__, version, CUDART_VERSION);
}
cudaError_t cudaRuntimeGetVersion(int* version) {
    return answer(__func__, version, CUDART_VERSION);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    constexpr const char* function = "cudaGetDeviceProperties";  // CUDA 12's macro adds _v2 to the name.
    if (const cudaError_t error = require_device(function, device)) return error;
    std::array<unsigned char, sizeof(cudaDeviceProp)> packed{};
    call(function, protocol::Properties{{packed.data(), packed.size()}});
    cudaDeviceProp found = protocol::unpack_properties(packed.data());
#if CUDART_VERSION < 13000
    cudaDeviceGetAttribute(&found.clockRate, cudaDevAttrClockRate, device);
    cudaDeviceGetAttribute(&found.memoryClockRate, cudaDevAttrMemoryClockRate, device);
    cudaDeviceGetAttribute(&found.deviceOverlap, cudaDevAttrGpuOverlap, device);
    cudaDeviceGetAttribute(&found.maxTexture1DLinear, cudaDevAttrMaxTexture1DLinearWidth, device);
    cudaDeviceGetAttribute(&found.singleToDoublePrecisionPerfRatio, cudaDevAttrSingleToDoublePrecisionPerfRatio,
                           device);
#endif
    return answer(function, properties, found);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    if (const cudaError_t error = require_device(__func__, device)) return error;
    return call(__func__, protocol::Attribute{attribute}).into(value);
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return static_cast<size_t>(limit) < limits.size() ? answer(__func__, value, limits[limit])
                                                      : fail(__func__, cudaErrorUnsupportedLimit);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    if (static_cast<size_t>(limit) >= limits.size()) return fail(__func__, cudaErrorUnsupportedLimit);
    limits[limit] = value;
    if (limit == cudaLimitStackSize) return call(__func__, protocol::SetStackLimit{value});
    return limit == cudaLimitMallocHeapSize ? call(__func__, protocol::SetHeapLimit{value}).error : succeed(__func__);
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return answer(__func__, flags, device_flags);
}
cudaError_t cudaSetDeviceFlags(unsigned flags) {
    device_flags = flags;
    return succeed(__func__);
}

#if CUDART_VERSION < 13000
// Names from before CUDA 4, which 13 has dropped.
cudaError_t cudaThreadSynchronize() {
    return call(__func__, protocol::AwaitDevice{});
}
cudaError_t cudaThreadExit() {
    return call(__func__, protocol::ResetDevice{});
}
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
    return cudaDeviceSetLimit(limit, value);
}
cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) {
    return cudaDeviceGetLimit(value, limit);
}
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache preference) {
    return cudaDeviceSetCacheConfig(preference);
}
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache* preference) {
    return cudaDeviceGetCacheConfig(preference);
}
#endif

// These change only how fast a program runs, or speak to a profiler.
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) {
    return succeed(__func__);
}
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
    return answer(__func__, preference, cudaFuncCachePreferNone);
}
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
    return answer(__func__, banks, cudaSharedMemBankSizeFourByte);
}
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) {
    return succeed(__func__);
}
cudaError_t cudaProfilerStart() {
    return succeed(__func__);
}
cudaError_t cudaProfilerStop() {
    return succeed(__func__);
}
}
// NOLINTEND(readability-identifier-naming)
