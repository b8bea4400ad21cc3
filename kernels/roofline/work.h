#pragma once

// A multiply and an add on each of four floats: 8
// operations.
__device__ float4 work(float4 v) {
  return {v.x * 0.5f + 1, v.y * 0.5f + 1,
          v.z * 0.5f + 1, v.w * 0.5f + 1};
}

// Two kinds of work that take equally long: 512
// multiply-adds each.
__device__ float stir(float v) {
#pragma unroll
  for (int k = 0; k < 512; k++)
    v = v * 0.5f + 1;
  return v;
}

__device__ float shake(float v) {
#pragma unroll
  for (int k = 0; k < 512; k++)
    v = fabsf(v) * 0.5f + 2;
  return v;
}
