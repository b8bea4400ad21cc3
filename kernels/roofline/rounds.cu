#include "work.h"
__global__ void repeat(const float4* a, float4* c,
                       int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n * n) {
    float4 v = a[i];  // 16 bytes in
    for (int k = 0; k < ROUNDS; k++)
      v = work(v);  // 8 operations
    c[i] = v;       // 16 bytes out
  }
}
