__global__ void minimum(const int* in, int* out,
                        int n) {
  extern __shared__ int tile[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  tile[t] = i < n ? in[i] : 2147483647;
  for (int left = blockDim.x; left > 1;) {
    int half = (left + 1) / 2;
    __syncthreads();
    if (t + half < left)
      tile[t] = min(tile[t], tile[t + half]);
    left = half;
  }
  if (t == 0)
    out[blockIdx.x] = tile[0];
}
