#include "work.h"
__global__ void branch(const float* a, float* c,
                       int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n * n)
    return;
  if (threadIdx.x / 32 % 2 == 0)
    c[i] = stir(a[i]);
  else
    c[i] = shake(a[i]);
}
