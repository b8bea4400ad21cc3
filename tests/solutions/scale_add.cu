__global__ void scale_add(const int* a, const int* b,
                          int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 3 * a[i] + b[i];
}
