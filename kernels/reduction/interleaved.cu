__global__ void sum(const int* in, int* out, int n) {
  extern __shared__ int tile[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  tile[t] = i < n ? in[i] : 0;
  for (int s = 1; s < blockDim.x; s *= 2) {
    __syncthreads();
    if (t % (2 * s) == 0 && t + s < blockDim.x)
      tile[t] += tile[t + s];
  }
  if (t == 0)
    out[blockIdx.x] = tile[0];
}
