// The right answer, which every variant is compared
// with. It runs as a single warp.
__global__ void stencil(const int* in, int* out,
                        int n) {
  for (int k = threadIdx.x; k < n; k += warpSize) {
    int last = min(k + RADIUS, n - 1);
    int sum = 0;
    for (int j = max(k - RADIUS, 0); j <= last; j++)
      sum += in[j];
    out[k] = sum;
  }
}
