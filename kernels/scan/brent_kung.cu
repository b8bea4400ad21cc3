__global__ void scan(const int* in, int* out, int n) {
  extern __shared__ int tile[];
  int t = threadIdx.x, size = blockDim.x;
  int i = blockIdx.x * size + t, d = 1;
  tile[t] = i < n ? in[i] : 0;
  for (; 2 * d <= size; d *= 2) {  // A reduction.
    __syncthreads();
    if ((t + 1) % (2 * d) == 0)
      tile[t] += tile[t - d];
  }
  for (d /= 2; d > 0; d /= 2) {  // Fill the gaps.
    __syncthreads();
    if ((t + 1) % (2 * d) == d && t >= d)
      tile[t] += tile[t - d];
  }
  if (i < n)
    out[i] = tile[t];
}
