#include "filter.h"

__global__ void convolve(const u8* in, u8* out, int W,
                         int H) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= W || y >= H)
    return;
  int sum = 0, weights = 0;
  for (int v = 0; v < SIDE; v++)
    for (int u = 0; u < SIDE; u++) {
      int weight = filter.at[v][u];
      int px = x + u - RADIUS, py = y + v - RADIUS;
      if (px >= 0 && px < W && py >= 0 && py < H)
        sum += weight * in[py * W + px];
      weights += weight;
    }
  out[y * W + x] = to_pixel(sum, weights);
}
