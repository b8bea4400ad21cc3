__global__ void transpose(const int* in, int* out,
                          int W, int H) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < W && y < H)
    out[x * H + y] = in[y * W + x];
}
