__global__ void box(const int* in, int* out, int W,
                    int H) {
  extern __shared__ int tile[];
  int across = blockDim.x + 2;
  int down = blockDim.y + 2;
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  for (int ty = threadIdx.y; ty < down;
       ty += blockDim.y)
    for (int tx = threadIdx.x; tx < across;
         tx += blockDim.x) {
      int u = x - threadIdx.x + tx - 1;
      int v = y - threadIdx.y + ty - 1;
      bool inside =
          u >= 0 && u < W && v >= 0 && v < H;
      tile[ty * across + tx] =
          inside ? in[v * W + u] : 0;
    }
  __syncthreads();
  int sum = 0;
  for (int k = 0; k < 9; k++)
    sum += tile[(threadIdx.y + k / 3) * across +
                threadIdx.x + k % 3];
  if (x < W && y < H)
    out[y * W + x] = sum;
}
