__global__ void dot(const int* a, const int* b,
                    int* out, int n) {
  for (int i = threadIdx.x; i < n; i += warpSize)
    atomicAdd(&out[0], a[i] * b[i]);
}
