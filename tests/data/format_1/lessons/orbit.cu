__global__ void orbit(uchar4* img, int W, int H, int yaw, int pitch, int range) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < W && y < H)
    img[y * W + x] = make_uchar4((yaw + 180) / 2, pitch, range, 255);
}
