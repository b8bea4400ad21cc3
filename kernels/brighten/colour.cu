__global__ void brighten(uchar4* img, int W, int H,
                         int amount) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < W && y < H) {
    int i = y * W + x;
    uchar4 p = img[i];
    p.x = min(p.x + amount, 255);
    p.y = min(p.y + amount, 255);
    p.z = min(p.z + amount, 255);
    img[i] = p;
  }
}
