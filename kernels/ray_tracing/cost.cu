#include "scene.h"

__global__ void render(uchar4* img, int W, int H,
                       int yaw, int pitch,
                       int range) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= W || y >= H)
    return;
  Ray ray = camera_ray(x, y, W, H, yaw, pitch, range);
  int rays = rays_sent(ray);
  img[y * W + x] = heat((rays - 1) / 7.0f);
}
