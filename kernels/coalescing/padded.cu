__global__ void transpose(const int* in, int* out,
                          int N) {
  extern __shared__ int tile[];
  int row = blockDim.x + 1;
  int left = blockIdx.x * blockDim.x;
  int top = blockIdx.y * blockDim.y;
  int x = threadIdx.x, y = threadIdx.y;
  if (left + x < N && top + y < N)
    tile[y * row + x] = in[(top + y) * N + left + x];
  __syncthreads();
  // Now neighbours go down a column of the tile.
  int t = y * blockDim.x + x;
  int u = t / blockDim.y, v = t % blockDim.y;
  if (left + u < N && top + v < N)
    out[(left + u) * N + top + v] = tile[v * row + u];
}
