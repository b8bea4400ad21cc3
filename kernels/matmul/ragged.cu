__global__ void matmul(const float* a, const float* b,
                       float* c, int n) {
  __shared__ float As[TILE][TILE], Bs[TILE][TILE];
  int u = threadIdx.x, x = blockIdx.x * TILE + u;
  int v = threadIdx.y, y = blockIdx.y * TILE + v;
  float sum = 0;
  for (int k = 0; k < n; k += TILE) {
    if (y < n && k + u < n)
      As[v][u] = a[y * n + k + u];
    if (k + v < n && x < n)
      Bs[v][u] = b[(k + v) * n + x];
    __syncthreads();
    for (int j = 0; j < TILE; j++)
      sum += As[v][j] * Bs[j][u];
    __syncthreads();
  }
  if (x < n && y < n)
    c[y * n + x] = sum;
}
