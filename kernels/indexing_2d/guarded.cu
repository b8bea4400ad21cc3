__global__ void invert(unsigned char* img, int W,
                       int H) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < W && y < H) {
    int i = y * W + x;
    img[i] = 255 - img[i];
  }
}
