#include <cub/device/device_transform.cuh>

cudaError_t cub_add(const int* a, const int* b, int* c, int n, cudaStream_t stream) {
    return cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), c, n, cuda::std::plus<int>{}, stream);
}
