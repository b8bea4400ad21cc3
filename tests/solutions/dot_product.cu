__global__ void dot(const int* a, const int* b,
                    int* out, int n) {
  extern __shared__ int tile[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  tile[t] = 0;
  for (; i < n; i += gridDim.x * blockDim.x)
    tile[t] += a[i] * b[i];
  for (int half = blockDim.x / 2; half > 0;
       half /= 2) {
    __syncthreads();
    if (t < half)
      tile[t] += tile[t + half];
  }
  if (t == 0)
    atomicAdd(&out[0], tile[0]);
}
