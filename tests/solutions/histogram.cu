__global__ void histogram(const int* in, int* out,
                          int n) {
  __shared__ int counts[10];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int b = threadIdx.x; b < 10; b += blockDim.x)
    counts[b] = 0;
  __syncthreads();
  if (i < n)
    atomicAdd(&counts[in[i] / 10], 1);
  __syncthreads();  // All have counted.
  for (int b = threadIdx.x; b < 10; b += blockDim.x)
    atomicAdd(&out[b], counts[b]);
}
