// Threads call a __device__ function.
__device__ int doubled(int value) {
  return 2 * value;
}

// The host starts a __global__ one: a kernel.
__global__ void twice(int* data, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  for (int i = first; i < n; i += stride)
    data[i] = doubled(data[i]);
}
