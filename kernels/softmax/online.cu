#include "lanes.h"
__global__ void softmax(const float* in, float* out,
                        int W, int H) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  int y = t / 32, lane = t % 32;
  if (y >= H)
    return;
  float own = -INFINITY, sum = 0;
  for (int x = lane; x < W; x += 32) {
    float v = in[y * W + x], next = fmaxf(own, v);
    sum = sum * expf(own - next) + expf(v - next);
    own = next;
  }
  float top = warp_max(own);
  sum = warp_sum(sum * expf(own - top));
  for (int x = lane; x < W; x += 32)
    out[y * W + x] = expf(in[y * W + x] - top) / sum;
}
