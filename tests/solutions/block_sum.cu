__global__ void sum(const int* in, int* out, int n) {
  extern __shared__ int tile[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[t] = i < n ? in[i] : 0;
  for (int half = blockDim.x / 2; half > 0;
       half /= 2) {
    __syncthreads();
    if (t < half)
      tile[t] += tile[t + half];
  }
  if (t == 0)
    atomicAdd(&out[0], tile[0]);
}
