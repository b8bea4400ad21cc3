#pragma once

// Lane 0 gets the sum of the warp's first `lanes`
// lanes, and exactly those must make the call.
__device__ int warp_sum(int v, int lanes) {
  unsigned mask = 0xFFFFFFFF >> (32 - lanes);
  int lane = threadIdx.x % 32;
  for (int d = 16; d > 0; d /= 2) {
    int other = __shfl_down_sync(mask, v, d);
    if (lane + d < lanes)
      v += other;
  }
  return v;
}

// Thread 0 gets the sum of the block.
__device__ int block_sum(int v) {
  __shared__ int sums[32];
  int t = threadIdx.x, threads = blockDim.x;
  int warps = (threads + 31) / 32;
  v = warp_sum(v, min(32, threads - t / 32 * 32));
  if (t % 32 == 0)
    sums[t / 32] = v;
  __syncthreads();
  return t < warps ? warp_sum(sums[t], warps) : 0;
}
