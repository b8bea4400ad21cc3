// The right answer, which every variant is compared
// with. It runs as a single warp.
__global__ void brighten(unsigned char* img, int W,
                         int H, int amount) {
  for (int k = threadIdx.x; k < 4 * W * H;
       k += warpSize) {
    int sum = img[k] + (k % 4 == 3 ? 0 : amount);
    img[k] = sum > 255 ? 255 : sum;
  }
}
