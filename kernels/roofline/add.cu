__global__ void add(const float* a, const float* b,
                    float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n * n)
    c[i] = a[i] + b[i];
}
