__global__ void product(const int* a, const int* b,
                        int* c, int W, int H, int K) {
  __shared__ int As[16][16], Bs[16][16];
  int u = threadIdx.x, v = threadIdx.y;
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int sum = 0;
  for (int k = 0; k < K; k += blockDim.x) {
    As[v][u] =
        y < H && k + u < K ? a[y * K + k + u] : 0;
    Bs[v][u] =
        k + v < K && x < W ? b[(k + v) * W + x] : 0;
    __syncthreads();
    for (int j = 0; j < blockDim.x; j++)
      sum += As[v][j] * Bs[j][u];
    __syncthreads();  // All have used the tiles.
  }
  if (x < W && y < H)
    c[y * W + x] = sum;
}
