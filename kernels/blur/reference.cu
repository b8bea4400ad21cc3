// The right answer, which every variant is compared
// with. It runs as a single warp.
__global__ void blur(const unsigned char* in,
                     unsigned char* out, int W,
                     int H) {
  for (int k = threadIdx.x; k < W * H;
       k += warpSize) {
    int sum = 0;
    for (int v = k / W - R; v <= k / W + R; v++)
      for (int u = k % W - R; u <= k % W + R; u++)
        sum += in[min(max(v, 0), H - 1) * W +
                  min(max(u, 0), W - 1)];
    out[k] = sum / ((2 * R + 1) * (2 * R + 1));
  }
}
