// In registers alone.
__global__ void warp_scan(int* values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = i < n ? values[i] : 0;
#pragma unroll
  for (int d = 1; d < 32; d *= 2) {
    int y = __shfl_up_sync(0xffffffff, x, d);
    if ((threadIdx.x & 31) >= d)
      x += y;
  }
  if (i < n)
    values[i] = x;
}
