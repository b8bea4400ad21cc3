#include "scene.h"

__global__ void render(uchar4* img, int W, int H,
                       int yaw, int pitch,
                       int range) {
  __shared__ int rays[1024];
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int t = threadIdx.y * blockDim.x + threadIdx.x;
  Ray ray = camera_ray(x, y, W, H, yaw, pitch, range);
  rays[t] = rays_sent(ray);
  __syncthreads();
  // A warp takes as long as its slowest lane.
  int most = 0, first = t - t % 32;
  int end = min(first + 32, blockDim.x * blockDim.y);
  for (int k = first; k < end; k++)
    most = max(most, rays[k]);
  if (x < W && y < H)
    img[y * W + x] = heat(1 - 1.0f * rays[t] / most);
}
