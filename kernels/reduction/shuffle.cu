__global__ void sum(const int* in, int* out, int n) {
  extern __shared__ int sums[];  // One a warp.
  int t = threadIdx.x, threads = blockDim.x;
  int i = blockIdx.x * threads + t;
  int v = i < n ? in[i] : 0;
  int lanes = min(32, threads - t / 32 * 32);
  for (int d = 16; d > 0; d /= 2) {
    int other = __shfl_down_sync(~0u, v, d);
    if (t % 32 + d < lanes)
      v += other;
  }
  if (t % 32 == 0)
    sums[t / 32] = v;
  __syncthreads();
  if (t == 0) {
    for (int warp = 1; warp * 32 < threads; warp++)
      v += sums[warp];
    out[blockIdx.x] = v;
  }
}
