__global__ void scan(const int* in, int* out, int n) {
  extern __shared__ int tile[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  int own = i < n ? in[i] : 0;
  tile[t] = own;
  for (int d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    int left = t >= d ? tile[t - d] : 0;
    __syncthreads();  // All have read.
    tile[t] += left;
  }
  if (i < n)
    out[i] = tile[t] - own;
}
