__global__ void histogram(const int* data, int* out,
                          int n) {
  __shared__ int counts[BINS];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int b = t; b < BINS; b += blockDim.x)
    counts[b] = 0;
  __syncthreads();
  if (i < n)
    atomicAdd(&counts[data[i] % BINS], 1);
  __syncthreads();
  for (int b = t; b < BINS; b += blockDim.x)
    atomicAdd(&out[b], counts[b]);
}
