// The right answer, which every variant is compared
// with. It runs as a single warp.
__global__ void ball(int* field, int W, int H,
                     int D) {
  for (int k = threadIdx.x; k < W * H * D;
       k += warpSize) {
    int u = k % W - W / 2;
    int v = k / W % H - H / 2;
    int w = k / (W * H) - D / 2;
    field[k] = u * u + v * v + w * w;
  }
}
