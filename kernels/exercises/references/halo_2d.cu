__global__ void box(const int* in, int* out, int W,
                    int H) {
  for (int k = threadIdx.x; k < W * H;
       k += warpSize) {
    int x = k % W, y = k / W, sum = 0;
    for (int v = max(y - 1, 0); v < min(y + 2, H);
         v++)
      for (int u = max(x - 1, 0); u < min(x + 2, W);
           u++)
        sum += in[v * W + u];
    out[k] = sum;
  }
}
