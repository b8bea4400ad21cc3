__global__ void stencil(const int* in, int* out,
                        int n) {
  extern __shared__ int tile[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[RADIUS + t] = i < n ? in[i] : 0;
  for (int h = t; h < RADIUS; h += blockDim.x) {
    int left = i - t - RADIUS + h;
    int right = i - t + blockDim.x + h;
    tile[h] = in[left];
    tile[RADIUS + blockDim.x + h] = in[right];
  }
  __syncthreads();
  if (i < n) {
    int sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++)
      sum += tile[t + k];
    out[i] = sum;
  }
}
