// A block of 16x16 threads makes 128x128 outputs,
// and each thread keeps 8x8 of them in registers.
constexpr int SIDE = 128, DEPTH = 8;

// Four neighbours in a row, with zeros beyond the
// edges. One load gets them if the rows are aligned.
__device__ float4 four(const float* m, int n, int row,
                       int column) {
  const float* from = m + (size_t)row * n + column;
  if (n % 4 == 0 && row < n && column < n)
    return *(const float4*)from;
  float f[4];
  for (int j = 0; j < 4; j++)
    f[j] = row < n && column + j < n ? from[j] : 0;
  return make_float4(f[0], f[1], f[2], f[3]);
}

// A thread's rows, and its columns, are two runs of
// four, so that a warp reads without bank conflicts.
__device__ int place(int thread, int j) {
  return j / 4 * 64 + thread * 4 + j % 4;
}

__global__ void __launch_bounds__(256, 2)
    matmul(const float* a, const float* b, float* c,
           int n) {
  // Two of each tile: one is used, one is loaded.
  // As is transposed, so both are read along rows.
  __shared__ __align__(16) float As[2][DEPTH][SIDE];
  __shared__ __align__(16) float Bs[2][DEPTH][SIDE];
  int u = threadIdx.x, left = blockIdx.x * SIDE;
  int v = threadIdx.y, top = blockIdx.y * SIDE;
  int t = v * 16 + u;
  int ay = t / 2, ax = t % 2 * 4;
  int by = t / 32, bx = t % 32 * 4;

  float sum[8][8] = {};
  float4 p = four(a, n, top + ay, ax);
  float4 q = four(b, n, by, left + bx);
  for (int k = 0, s = 0; k < n; k += DEPTH, s ^= 1) {
    As[s][ax][ay] = p.x;
    As[s][ax + 1][ay] = p.y;
    As[s][ax + 2][ay] = p.z;
    As[s][ax + 3][ay] = p.w;
    *(float4*)&Bs[s][by][bx] = q;
    __syncthreads();

    // The next tiles arrive during the arithmetic.
    p = four(a, n, top + ay, k + DEPTH + ax);
    q = four(b, n, k + DEPTH + by, left + bx);
#pragma unroll
    for (int d = 0; d < DEPTH; d++) {
      float column[8], row[8];
      for (int j = 0; j < 8; j++) {
        column[j] = As[s][d][place(v, j)];
        row[j] = Bs[s][d][place(u, j)];
      }
      for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++)
          sum[i][j] += column[i] * row[j];
    }
  }
#pragma unroll
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++) {
      int y = top + place(v, i);
      int x = left + place(u, j);
      if (x < n && y < n)
        c[(size_t)y * n + x] = sum[i][j];
    }
}
