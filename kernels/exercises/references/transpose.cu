__global__ void transpose(const int* in, int* out,
                          int W, int H) {
  for (int k = threadIdx.x; k < W * H; k += warpSize)
    out[k] = in[k % H * W + k / H];
}
