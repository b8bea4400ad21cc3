#pragma once

// A little arithmetic: 32 multiply-adds in a row.
__device__ float work(float v) {
#pragma unroll
  for (int k = 0; k < 32; k++)
    v = v * 0.5f + 1.0f;
  return v;
}
