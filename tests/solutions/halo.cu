__global__ void window(const int* in, int* out,
                       int n) {
  extern __shared__ int tile[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[t + 1] = i < n ? in[i] : 0;
  if (t == 0)
    tile[0] = i > 0 ? in[i - 1] : 0;
  if (t == blockDim.x - 1)
    tile[t + 2] = i + 1 < n ? in[i + 1] : 0;
  __syncthreads();
  if (i < n)
    out[i] = tile[t] + tile[t + 1] + tile[t + 2];
}
