__global__ void layers(int* cells, int W, int H, int D) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < W && y < H && z < D)
    cells[(z * H + y) * W + x] = 100 * z + 10 * y + x;
}
