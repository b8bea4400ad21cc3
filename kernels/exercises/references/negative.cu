__global__ void negative(const int* in, int* out,
                         int W, int H) {
  for (int k = threadIdx.x; k < W * H; k += warpSize)
    out[k] = 99 - in[k];
}
