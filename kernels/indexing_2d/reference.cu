// The right answer, which every variant is compared
// with. It runs as a single warp.
__global__ void invert(unsigned char* img, int W,
                       int H) {
  for (int k = threadIdx.x; k < W * H; k += warpSize)
    img[k] = 255 - img[k];
}
