__global__ void scale_add(const int* a, const int* b,
                          int* out, int n) {
  for (int k = threadIdx.x; k < n; k += warpSize)
    out[k] = a[k] + a[k] + a[k] + b[k];
}
