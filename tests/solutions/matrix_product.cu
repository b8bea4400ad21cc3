__global__ void product(const int* a, const int* b,
                        int* c, int W, int H, int K) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= W || y >= H)
    return;
  int sum = 0;
  for (int k = 0; k < K; k++)
    sum += a[y * K + k] * b[k * W + x];
  c[y * W + x] = sum;
}
