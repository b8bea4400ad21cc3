#include "scene.h"

__global__ void render(uchar4* img, int W, int H,
                       int yaw, int pitch,
                       int range) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= W || y >= H)
    return;
  Ray ray = camera_ray(x, y, W, H, yaw, pitch, range);
  float3 light = {0, 0, 0};
  float share = 1;
  for (int k = 0; k < 4 && share > 0; k++) {
    Hit hit = first_hit(ray);
    float3 seen = hit.found ? lit(hit, in_shadow(hit))
                            : sky(ray);
    light = light + seen * (share * (1 - hit.shine));
    share *= hit.shine;
    ray = mirrored(ray, hit);
  }
  img[y * W + x] = to_pixel(light);
}
