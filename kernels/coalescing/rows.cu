__global__ void copy(const int* in, int* out, int N) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < N && y < N)
    out[y * N + x] = in[y * N + x];
}
