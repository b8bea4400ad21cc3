__global__ void stencil(const int* in, int* out,
                        int n) {
  extern __shared__ int tile[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[t] = i < n ? in[i] : 0;
  __syncthreads();
  if (i < n) {
    int sum = 0;
    for (int k = -RADIUS; k <= RADIUS; k++)
      sum += tile[t + k];
    out[i] = sum;
  }
}
