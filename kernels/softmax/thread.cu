__global__ void softmax(const float* in, float* out,
                        int W, int H) {
  int y = blockIdx.x * blockDim.x + threadIdx.x;
  if (y >= H)
    return;
  float top = -INFINITY, sum = 0;
  for (int x = 0; x < W; x++)
    top = fmaxf(top, in[y * W + x]);
  for (int x = 0; x < W; x++)
    sum += expf(in[y * W + x] - top);
  for (int x = 0; x < W; x++)
    out[y * W + x] = expf(in[y * W + x] - top) / sum;
}
