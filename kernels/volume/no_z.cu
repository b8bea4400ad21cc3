__global__ void ball(int* field, int W, int H,
                     int D) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = threadIdx.z;
  if (x < W && y < H && z < D) {
    int i = (z * H + y) * W + x;
    int u = x - W / 2, v = y - H / 2, w = z - D / 2;
    field[i] = u * u + v * v + w * w;
  }
}
