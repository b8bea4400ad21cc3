#include "pixels.h"

__global__ void blur(const u8* in, u8* out, int W,
                     int H) {
  extern __shared__ u8 tile[];
  int across = blockDim.x + 2 * R;
  int down = blockDim.y + 2 * R;
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int left = x - threadIdx.x - R;
  int top = y - threadIdx.y - R;
  for (int v = threadIdx.y; v < down; v += blockDim.y)
    for (int u = threadIdx.x; u < across;
         u += blockDim.x)
      if ((u >= R && u < across - R) ||
          (v >= R && v < down - R))
        tile[v * across + u] =
            pixel(in, W, H, left + u, top + v);
  __syncthreads();
  int sum = 0, side = 2 * R + 1;
  for (int v = 0; v < side; v++)
    for (int u = 0; u < side; u++)
      sum += tile[(threadIdx.y + v) * across +
                  threadIdx.x + u];
  if (x < W && y < H)
    out[y * W + x] = sum / (side * side);
}
