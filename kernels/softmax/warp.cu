#include "lanes.h"
__global__ void softmax(const float* in, float* out,
                        int W, int H) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  int y = t / 32, lane = t % 32;
  if (y >= H)
    return;
  float top = -INFINITY, sum = 0;
  for (int x = lane; x < W; x += 32)
    top = fmaxf(top, in[y * W + x]);
  top = warp_max(top);
  for (int x = lane; x < W; x += 32)
    sum += expf(in[y * W + x] - top);
  sum = warp_sum(sum);
  for (int x = lane; x < W; x += 32)
    out[y * W + x] = expf(in[y * W + x] - top) / sum;
}
