#pragma once

// Two kinds of work that take equally long: 64
// multiply-adds each.
__device__ unsigned stir(unsigned v) {
#pragma unroll
  for (int k = 0; k < 64; k++)
    v = v * v + 1;
  return v;
}

__device__ unsigned shake(unsigned v) {
  unsigned w = 3;
#pragma unroll
  for (int k = 0; k < 32; k++) {
    w = w * v + 5;
    v = v * w + 7;
  }
  return v;
}
