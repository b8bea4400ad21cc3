// Three sizes, and a branch for the padding.
#define TILE_WIDTH 16

__global__ void multiply(float* M, float* N, float* P,
                         int rows, int inner,
                         int cols) {
  __shared__ float Ms[TILE_WIDTH][TILE_WIDTH];
  __shared__ float Ns[TILE_WIDTH][TILE_WIDTH];
  int tx = threadIdx.x, ty = threadIdx.y;
  int Row = blockIdx.y * TILE_WIDTH + ty;
  int Col = blockIdx.x * TILE_WIDTH + tx;
  float value = 0;
  for (int at = 0; at < inner; at += TILE_WIDTH) {
    if (Row < rows && at + tx < inner)
      Ms[ty][tx] = M[Row * inner + at + tx];
    else
      Ms[ty][tx] = 0.0f;
    if (at + ty < inner && Col < cols)
      Ns[ty][tx] = N[(at + ty) * cols + Col];
    else
      Ns[ty][tx] = 0.0f;
    __syncthreads();
    for (int k = 0; k < TILE_WIDTH; ++k)
      value += Ms[ty][k] * Ns[k][tx];
    __syncthreads();
  }
  if (Row < rows && Col < cols)
    P[Row * cols + Col] = value;
}
