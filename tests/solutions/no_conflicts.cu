__global__ void transpose(const int* in, int* out,
                          int W, int H) {
  __shared__ int tile[32][33];
  int u = threadIdx.x, left = blockIdx.x * blockDim.x;
  int v = threadIdx.y, top = blockIdx.y * blockDim.y;
  if (left + u < W && top + v < H)
    tile[v][u] = in[(top + v) * W + left + u];
  __syncthreads();
  if (left + v < W && top + u < H)
    out[(left + v) * H + top + u] = tile[u][v];
}
