// CUDA arrays and texture objects, in one and two dimensions. An array is pitched memory here.

#include "channel.h"
#include "texture.h"

using namespace warplens::stand_in;
using protocol::Memory;

/// CUDA's headers leave this type undefined.
struct cudaArray {  // NOLINT(readability-identifier-naming)
    char* texels;
    size_t pitch;
    size_t width;
    size_t height;
    cudaChannelFormatDesc format;
};

namespace {

size_t texel_bytes(const cudaChannelFormatDesc& format) {
    return static_cast<size_t>(format.x + format.y + format.z + format.w) / 8;
}

/// Linear memory is described as an array of one row.
cudaArray array_of(const cudaResourceDesc& resource) {
    if (resource.resType == cudaResourceTypeArray) return *resource.res.array.array;
    if (resource.resType == cudaResourceTypePitch2D) {
        const auto& rows = resource.res.pitch2D;
        return {static_cast<char*>(rows.devPtr), rows.pitchInBytes, rows.width, rows.height, rows.desc};
    }
    const auto& row = resource.res.linear;
    const size_t bytes = texel_bytes(row.desc);
    return {static_cast<char*>(row.devPtr), 0, bytes == 0 ? 0 : row.sizeInBytes / bytes, 1, row.desc};
}

/// The older calls take the array's rows as if they lay end to end.
cudaExtent whole_rows(const cudaArray& array, size_t bytes) {
    const size_t row = array.width * texel_bytes(array.format);
    return bytes <= row ? cudaExtent{bytes, 1, 1} : cudaExtent{row, bytes / row, 1};
}

cudaError_t copy_array(const char* function, bool is_target, const cudaArray& array, size_t x, size_t y,
                       const void* other, size_t other_pitch, cudaExtent size, cudaMemcpyKind kind) {
    if (x + size.width > array.width * texel_bytes(array.format)) return fail(function, cudaErrorInvalidValue);
    const protocol::Rows inside{array.texels + y * array.pitch + x, array.pitch};
    const protocol::Rows outside{other, other_pitch};
    return call(
        function,
        protocol::Copy{is_target ? inside : outside, is_target ? outside : inside, {size.width, size.height}, kind});
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned /*flags*/) {
    cudaArray made{nullptr, 0, width, height == 0 ? 1 : height, *format};
    if (width * texel_bytes(*format) == 0) return fail(__func__, cudaErrorInvalidValue);
    const Reply reply = call(__func__, protocol::Allocate{Memory::device, width * texel_bytes(*format), made.height});
    made.pitch = reply.values[1];
    if (reply.into(&made.texels) == cudaSuccess) *array = new cudaArray(made);
    return reply;
}

/// The description stays, so that a later use is reported as one of freed memory.
cudaError_t cudaFreeArray(cudaArray_t array) {
    return call(__func__, protocol::Release{Memory::device, array == nullptr ? nullptr : array->texels});
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
    return copy_array(__func__, true, *to, x, y, from, pitch, {width, height, 1}, kind);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
    return copy_array(__func__, false, *from, x, y, to, pitch, {width, height, 1}, kind);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind) {
    const cudaExtent size = whole_rows(*to, bytes);
    return copy_array(__func__, true, *to, x, y, from, size.width, size, kind);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
    if (view != nullptr || resource->resType == cudaResourceTypeMipmappedArray)
        return call(__func__, protocol::Refuse{});
    const cudaArray array = array_of(*resource);
    const cudaChannelFormatDesc& format = array.format;
    const bool is_float = format.f == cudaChannelFormatKindFloat;
    if (format.f > cudaChannelFormatKindFloat || (is_float && format.x != 32))
        return call(__func__, protocol::Refuse{});
    if (format.x == 0 || array.texels == nullptr) return fail(__func__, cudaErrorInvalidValue);
    const bool has_unit_values = sampling->readMode == cudaReadModeNormalizedFloat && !is_float;
    const bool is_filtered =
        sampling->filterMode == cudaFilterModeLinear && resource->resType != cudaResourceTypeLinear;
    if (is_filtered && !is_float && !has_unit_values) return fail(__func__, cudaErrorInvalidFilterSetting);

    const float* border = sampling->borderColor;
    const warplens::Texture texture{array.texels,
                                    array.pitch,
                                    static_cast<int>(array.width),
                                    static_cast<int>(array.height),
                                    format.x / 8,
                                    static_cast<int>(texel_bytes(format)) * 8 / format.x,
                                    format.f,
                                    sampling->addressMode[0],
                                    sampling->addressMode[1],
                                    is_filtered ? 1 : 0,
                                    sampling->normalizedCoords,
                                    has_unit_values ? 1 : 0,
                                    {border[0], border[1], border[2], border[3]}};
    void* on_device = nullptr;
    if (const cudaError_t error = call(__func__, protocol::Allocate{Memory::device, sizeof texture}).into(&on_device))
        return error;
    *object = value_of(on_device);
    return call(__func__, protocol::Copy{{on_device}, {&texture}, {sizeof texture}, cudaMemcpyHostToDevice});
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
    return call(__func__, protocol::Release{Memory::device,
                                            reinterpret_cast<void*>(object)});  // NOLINT(performance-no-int-to-ptr)
}
}
// NOLINTEND(readability-identifier-naming)
