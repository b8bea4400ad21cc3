__global__ void softmax(const float* in, float* out,
                        int W, int H) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  int y = t / 32, lane = t % 32;
  if (y >= H)
    return;
  float top = -INFINITY, sum = 0;
  for (int x = lane; x < W; x += 32)
    top = fmaxf(top, in[y * W + x]);
  for (int d = 16; d > 0; d /= 2)
    top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
  for (int x = lane; x < W; x += 32)
    sum += expf(in[y * W + x] - top);
  for (int d = 16; d > 0; d /= 2)
    sum += __shfl_xor_sync(~0u, sum, d);
  for (int x = lane; x < W; x += 32)
    out[y * W + x] = expf(in[y * W + x] - top) / sum;
}
