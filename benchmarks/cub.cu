#include <cub/device/device_reduce.cuh>
#include <cub/device/device_transform.cuh>

cudaError_t cub_add(const int* a, const int* b, int* c, int n, cudaStream_t stream) {
    return cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), c, n, cuda::std::plus<int>{}, stream);
}

cudaError_t cub_sum(void* scratch, size_t& scratch_bytes, const int* in, int* total, int n, cudaStream_t stream) {
    return cub::DeviceReduce::Sum(scratch, scratch_bytes, in, total, n, stream);
}
