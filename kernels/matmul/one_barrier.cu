#include "element.h"

__global__ void matmul(const float* a, const float* b,
                       float* c, int n) {
  __shared__ float As[TILE][TILE], Bs[TILE][TILE];
  int u = threadIdx.x, x = blockIdx.x * TILE + u;
  int v = threadIdx.y, y = blockIdx.y * TILE + v;
  float sum = 0;
  for (int k = 0; k < n; k += TILE) {
    As[v][u] = element(a, n, y, k + u);
    Bs[v][u] = element(b, n, k + v, x);
    __syncthreads();
    for (int j = 0; j < TILE; j++)
      sum += As[v][j] * Bs[j][u];
  }
  if (x < n && y < n)
    c[y * n + x] = sum;
}
