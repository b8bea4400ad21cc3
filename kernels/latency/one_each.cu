#include "work.h"
__global__ void map(const float* in, float* out,
                    int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float v = in[i];
    out[i] = work(v);
  }
}
