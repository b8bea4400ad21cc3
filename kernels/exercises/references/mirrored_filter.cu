__global__ void convolve(const int* in,
                         const int* weights, int* out,
                         int n) {
  for (int i = threadIdx.x; i < n; i += warpSize) {
    out[i] = 0;
    for (int k = 0; k < 5; k++)
      out[i] +=
          weights[k] *
          in[n - 1 - abs(n - 1 - abs(i + k - 2))];
  }
}
