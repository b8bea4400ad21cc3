#include "work.h"
__global__ void map(const float* in, float* out,
                    int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int step = gridDim.x * blockDim.x;
  for (; i < n; i += 4 * step) {
    float v[4];
    for (int k = 0; k < 4; k++)
      v[k] = in[min(i + k * step, n - 1)];
    for (int k = 0; k < 4; k++)
      if (i + k * step < n)
        out[i + k * step] = work(v[k]);
  }
}
