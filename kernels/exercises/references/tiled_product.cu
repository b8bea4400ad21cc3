__global__ void product(const int* a, const int* b,
                        int* c, int W, int H, int K) {
  for (int i = threadIdx.x; i < W * H;
       i += warpSize) {
    c[i] = 0;
    for (int k = 0; k < K; k++)
      c[i] += a[i / W * K + k] * b[k * W + i % W];
  }
}
