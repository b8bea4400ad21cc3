// A maximum, with two loads a thread.
#define BLOCK 64

__global__ void largest(const float* g_in,
                        float* g_out, unsigned n) {
  __shared__ float sdata[BLOCK];
  unsigned tid = threadIdx.x;
  unsigned i = blockIdx.x * BLOCK * 2 + tid;
  float best = i < n ? g_in[i] : 0;
  if (i + BLOCK < n)
    best = fmaxf(best, g_in[i + BLOCK]);
  sdata[tid] = best;
  __syncthreads();
  for (unsigned s = BLOCK / 2; s > 0; s >>= 1) {
    if (tid < s)
      sdata[tid] = best = fmaxf(best, sdata[tid + s]);
    __syncthreads();
  }
  if (tid == 0)
    g_out[blockIdx.x] = best;
}
