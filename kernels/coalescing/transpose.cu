__global__ void transpose(const int* in, int* out,
                          int N) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < N && y < N)
    out[x * N + y] = in[y * N + x];
}
