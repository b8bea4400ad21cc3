__global__ void brighten(unsigned char* img, int W,
                         int H, int amount) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < W && y < H) {
    int i = y * W + x;
    img[i] = img[i] + amount;
  }
}
