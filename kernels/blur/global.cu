#include "pixels.h"

__global__ void blur(const u8* in, u8* out, int W,
                     int H) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < W && y < H) {
    int sum = 0, side = 2 * R + 1;
    for (int v = -R; v <= R; v++)
      for (int u = -R; u <= R; u++)
        sum += pixel(in, W, H, x + u, y + v);
    out[y * W + x] = sum / (side * side);
  }
}
