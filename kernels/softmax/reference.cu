__global__ void softmax(const float* in, float* out,
                        int W, int H) {
  for (int y = threadIdx.x; y < H; y += warpSize) {
    double top = in[y * W], sum = 0;
    for (int x = 0; x < W; x++)
      top = fmax(top, (double)in[y * W + x]);
    for (int x = 0; x < W; x++)
      sum += exp(in[y * W + x] - top);
    for (int x = 0; x < W; x++)
      out[y * W + x] = exp(in[y * W + x] - top) / sum;
  }
}
