// Allocations, copies and memsets. Every form of a copy becomes one of a box, in three dimensions.
#include "channel.h"

using namespace warplens::stand_in;
using protocol::Memory;
using protocol::Rows;

namespace {

Rows rows_of(const cudaPitchedPtr& array, const cudaPos& from) {
    const size_t slice = array.pitch * array.ysize;
    return {static_cast<char*>(array.ptr) + from.z * slice + from.y * array.pitch + from.x, array.pitch, slice};
}

bool is_async(const char* function) {
    return std::strstr(function, "Async") != nullptr;
}

cudaError_t allocate(const char* function, Memory memory, void** pointer, size_t bytes, size_t rows = 0,
                     size_t* pitch = nullptr) {
    if (pointer == nullptr) return fail(function, cudaErrorInvalidValue);
    const Reply reply = call(function, protocol::Allocate{memory, bytes, rows});
    *pointer = nullptr;
    if (pitch != nullptr) *pitch = reply.values[1];
    return reply.into(pointer);
}

cudaError_t copy(const char* function, Rows to, Rows from, cudaExtent size, cudaMemcpyKind kind,
                 cudaStream_t stream = nullptr) {
    return call(function,
                protocol::Copy{to, from, {size.width, size.height, size.depth}, kind, stream, is_async(function)});
}

cudaError_t copy_3d(const char* function, const cudaMemcpy3DParms& box, cudaStream_t stream) {
    return copy(function, rows_of(box.dstPtr, box.dstPos), rows_of(box.srcPtr, box.srcPos), box.extent, box.kind,
                stream);
}

cudaError_t set(const char* function, Rows to, int byte, cudaExtent size, cudaStream_t stream = nullptr) {
    return call(function, protocol::Set{to, byte, {size.width, size.height, size.depth}, stream, is_async(function)});
}

cudaError_t copy_symbol(const char* function, bool is_target, const void* symbol, const void* other, size_t bytes,
                        size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    char* variable = nullptr;
    if (const cudaError_t error = call(function, protocol::FindVariable{symbol}).into(&variable)) return error;
    if (kind == cudaMemcpyHostToHost || kind == (is_target ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
        return fail(function, cudaErrorInvalidMemcpyDirection);
    variable += offset;
    return copy(function, {is_target ? variable : other}, {is_target ? other : variable}, {bytes, 1, 1}, kind, stream);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return allocate(__func__, Memory::device, pointer, bytes);
}
cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t /*stream*/) {
    return allocate(__func__, Memory::device, pointer, bytes);
}
cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
    return allocate(__func__, Memory::pinned, pointer, bytes);
}
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
    return allocate(__func__, Memory::pinned, pointer, bytes);
}
cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
    return allocate(__func__, Memory::managed, pointer, bytes);
}
cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    return allocate(__func__, Memory::device, pointer, height == 0 ? 0 : width, height, pitch);
}
cudaError_t cudaMalloc3D(cudaPitchedPtr* array, cudaExtent size) {
    array->xsize = size.width;
    array->ysize = size.height;
    return allocate(__func__, Memory::device, &array->ptr, size.width, size.height * size.depth, &array->pitch);
}

cudaError_t cudaFree(void* pointer) {
    return call(__func__, protocol::Release{Memory::device, pointer});
}
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t /*stream*/) {
    return call(__func__, protocol::Release{Memory::device, pointer, true});
}
cudaError_t cudaFreeHost(void* pointer) {
    return call(__func__, protocol::Release{Memory::pinned, pointer});
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return copy(__func__, {to}, {from}, {bytes, 1, 1}, kind);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy(__func__, {to}, {from}, {bytes, 1, 1}, kind, stream);
}
cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
    return copy(__func__, {to, to_pitch}, {from, from_pitch}, {width, height, 1}, kind);
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy(__func__, {to, to_pitch}, {from, from_pitch}, {width, height, 1}, kind, stream);
}
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* box) {
    return copy_3d(__func__, *box, nullptr);
}
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* box, cudaStream_t stream) {
    return copy_3d(__func__, *box, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return copy_symbol(__func__, true, symbol, from, bytes, offset, kind, nullptr);
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_symbol(__func__, true, symbol, from, bytes, offset, kind, stream);
}
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return copy_symbol(__func__, false, symbol, to, bytes, offset, kind, nullptr);
}
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    return copy_symbol(__func__, false, symbol, to, bytes, offset, kind, stream);
}
cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
    return call(__func__, protocol::FindVariable{symbol}).into(pointer);
}
cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    const Reply reply = call(__func__, protocol::FindVariable{symbol});
    *bytes = reply.values[1];
    return reply;
}

cudaError_t cudaMemset(void* to, int byte, size_t bytes) {
    return set(__func__, {to}, byte, {bytes, 1, 1});
}
cudaError_t cudaMemsetAsync(void* to, int byte, size_t bytes, cudaStream_t stream) {
    return set(__func__, {to}, byte, {bytes, 1, 1}, stream);
}
cudaError_t cudaMemset2D(void* to, size_t pitch, int byte, size_t width, size_t height) {
    return set(__func__, {to, pitch}, byte, {width, height, 1});
}
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int byte, size_t width, size_t height, cudaStream_t stream) {
    return set(__func__, {to, pitch}, byte, {width, height, 1}, stream);
}
cudaError_t cudaMemset3D(cudaPitchedPtr to, int byte, cudaExtent size) {
    return set(__func__, rows_of(to, {}), byte, size);
}
cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int byte, cudaExtent size, cudaStream_t stream) {
    return set(__func__, rows_of(to, {}), byte, size, stream);
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* all_bytes) {
    const Reply reply = call(__func__, protocol::MemoryLeft{});
    *all_bytes = reply.values[1];
    return reply.into(free_bytes);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    const Reply reply = call("", protocol::KindOfMemory{pointer});
    const auto memory = static_cast<Memory>(reply.values[0]);
    *attributes = {};
    static_assert(static_cast<int>(Memory::pinned) == cudaMemoryTypeHost &&
                  static_cast<int>(Memory::managed) == cudaMemoryTypeManaged);
    attributes->type = static_cast<cudaMemoryType>(memory);
    if (memory != Memory::pageable)
        std::memcpy(static_cast<void*>(&attributes->devicePointer), &reply.values[1], sizeof(void*));
    if (memory != Memory::device) attributes->hostPointer = const_cast<void*>(pointer);
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
    cudaPointerAttributes attributes{};
    cudaPointerGetAttributes(&attributes, on_host);
    if (attributes.devicePointer == nullptr) return fail(__func__, cudaErrorInvalidValue);
    return answer(__func__, on_device, attributes.devicePointer);
}
cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
    return call(__func__, protocol::RegisterHost{{pointer, bytes}});
}
cudaError_t cudaHostUnregister(void* pointer) {
    return call(__func__, protocol::UnregisterHost{pointer});
}

// These change only how fast a program runs.
#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* /*pointer*/, size_t /*bytes*/, cudaMemLocation /*location*/,
                                 unsigned /*flags*/, cudaStream_t /*stream*/) {
    return succeed(__func__);
}
cudaError_t cudaMemAdvise(const void* /*pointer*/, size_t /*bytes*/, cudaMemoryAdvise /*advice*/,
                          cudaMemLocation /*location*/) {
    return succeed(__func__);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* /*pointer*/, size_t /*bytes*/, int /*device*/, cudaStream_t /*stream*/) {
    return succeed(__func__);
}
cudaError_t cudaMemAdvise(const void* /*pointer*/, size_t /*bytes*/, cudaMemoryAdvise /*advice*/, int /*device*/) {
    return succeed(__func__);
}
cudaError_t cudaMemPrefetchAsync_v2(const void* /*pointer*/, size_t /*bytes*/, cudaMemLocation /*location*/,
                                    unsigned /*flags*/, cudaStream_t /*stream*/) {
    return succeed("cudaMemPrefetchAsync");
}
cudaError_t cudaMemAdvise_v2(const void* /*pointer*/, size_t /*bytes*/, cudaMemoryAdvise /*advice*/,
                             cudaMemLocation /*location*/) {
    return succeed("cudaMemAdvise");
}
#endif
cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void* /*pointer*/, size_t /*bytes*/, unsigned /*flags*/) {
    return succeed(__func__);
}
}
// NOLINTEND(readability-identifier-naming)
