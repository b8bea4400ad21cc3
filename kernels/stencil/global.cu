__global__ void stencil(const int* in, int* out,
                        int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    int sum = 0;
    for (int j = i - RADIUS; j <= i + RADIUS; j++)
      sum += j >= 0 && j < n ? in[j] : 0;
    out[i] = sum;
  }
}
