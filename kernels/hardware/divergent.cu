#include "work.h"
__global__ void branch(int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = i;
  if (threadIdx.x % 2 == 0) {
    v = stir(v);
    v = stir(v);
    v = stir(v);
  } else {
    v = shake(v);
    v = shake(v);
    v = shake(v);
  }
  if (i < n)
    out[i] = v;
}
