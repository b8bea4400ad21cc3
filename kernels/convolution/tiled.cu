#include "filter.h"

__global__ void convolve(const u8* in, u8* out, int W,
                         int H) {
  extern __shared__ u8 tile[];
  int across = blockDim.x + 2 * RADIUS;
  int down = blockDim.y + 2 * RADIUS;
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * blockDim.x + tx;
  int y = blockIdx.y * blockDim.y + ty;
  int left = x - tx - RADIUS, top = y - ty - RADIUS;
  for (int v = ty; v < down; v += blockDim.y)
    for (int u = tx; u < across; u += blockDim.x)
      tile[v * across + u] =
          nearest(in, W, H, left + u, top + v);
  __syncthreads();
  int sum = 0, weights = 0;
  for (int v = 0; v < SIDE; v++)
    for (int u = 0; u < SIDE; u++) {
      int weight = filter.at[v][u];
      sum +=
          weight * tile[(ty + v) * across + tx + u];
      weights += weight;
    }
  if (x < W && y < H)
    out[y * W + x] = to_pixel(sum, weights);
}
