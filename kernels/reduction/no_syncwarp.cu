__global__ void sum(const int* in, int* out, int n) {
  extern __shared__ int tile[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  tile[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int left = blockDim.x; left > 1;) {
    int half = (left + 1) / 2;
    if (t + half < left)
      tile[t] += tile[t + half];
    if (half > warpSize)  // Else one warp is left.
      __syncthreads();
    left = half;
  }
  if (t == 0)
    out[blockIdx.x] = tile[0];
}
