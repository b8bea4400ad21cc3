#include "shuffles.h"

// Each thread first adds many values, four a load.
__global__ void sum(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  int v = 0;
#pragma unroll 4
  for (int k = i; k < n / 4; k += stride) {
    int4 four = ((const int4*)in)[k];
    v += four.x + four.y + four.z + four.w;
  }
  for (int k = n / 4 * 4; i == 0 && k < n; k++)
    v += in[k];
  v = block_sum(v);
  if (threadIdx.x == 0)
    out[blockIdx.x] = v;
}
