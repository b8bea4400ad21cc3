__global__ void add(const int* a, const int* b,
                    int* c, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  for (int i = first; i < n; i += stride)
    c[i] = a[i] + b[i];
}
