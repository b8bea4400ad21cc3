__global__ void brighten(unsigned char* img, int W,
                         int H, int amount) {
  int x = blockIdx.y * blockDim.y + threadIdx.y;
  int y = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < W && y < H) {
    int i = y * W + x;
    img[i] = min(img[i] + amount, 255);
  }
}
