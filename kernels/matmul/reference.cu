// The right answer, which every variant is compared
// with. It runs as a single warp.
__global__ void matmul(const float* a, const float* b,
                       float* c, int n) {
  for (int i = threadIdx.x; i < n * n;
       i += warpSize) {
    const float* row = a + i / n * n;
    const float* column = b + i % n;
    float sum = 0;
    for (int k = 0; k < n; k++)
      sum += row[k] * column[k * n];
    c[i] = sum;
  }
}
