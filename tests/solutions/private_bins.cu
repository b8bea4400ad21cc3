__global__ void count(const int* in, int* out,
                      int n) {
  __shared__ int bins[25];
  for (int b = threadIdx.x; b < 25; b += blockDim.x)
    bins[b] = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[in[i] / 4], 1);
  __syncthreads();  // All have counted.
  for (int b = threadIdx.x; b < 25; b += blockDim.x)
    atomicAdd(&out[b], bins[b]);
}
