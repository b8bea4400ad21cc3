// Scans each block's part, and notes its sum. With
// too few blocks, each goes on to further parts.
__global__ void scan(const int* in, int* out,
                     int* sums, int n) {
  extern __shared__ int tile[];
  int t = threadIdx.x, carry = 0;
  for (int first = blockIdx.x * blockDim.x; first < n;
       first += gridDim.x * blockDim.x) {
    tile[t] = first + t < n ? in[first + t] : 0;
    for (int d = 1; d < blockDim.x; d *= 2) {
      __syncthreads();
      int left = t >= d ? tile[t - d] : 0;
      __syncthreads();
      tile[t] += left;
    }
    if (first + t < n)
      out[first + t] = carry + tile[t];
    __syncthreads();
    carry += tile[blockDim.x - 1];
    __syncthreads();
  }
  if (t == 0)
    sums[blockIdx.x] = carry;
}

// Adds to each part the sum of all parts before it.
__global__ void add(const int* in, int* out,
                    int* sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && blockIdx.x > 0)
    out[i] = in[i] + sums[blockIdx.x - 1];
}
