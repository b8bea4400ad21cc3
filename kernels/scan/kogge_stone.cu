__global__ void scan(const int* in, int* out, int n) {
  extern __shared__ int tile[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  tile[t] = i < n ? in[i] : 0;
  for (int d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    int left = t >= d ? tile[t - d] : 0;
    __syncthreads();
    if (t >= d)
      tile[t] += left;
  }
  if (i < n)
    out[i] = tile[t];
}
