// The right answer, which every variant is compared
// with. It runs as a single warp.
__global__ void histogram(const int* data, int* out,
                          int n) {
  for (int k = threadIdx.x; k < n; k += warpSize)
    atomicAdd(&out[data[k] % BINS], 1);
}
