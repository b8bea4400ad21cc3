// The right answer, which every variant is compared
// with. It runs as a single warp.
__global__ void add(const int* a, const int* b,
                    int* c, int n) {
  for (int k = threadIdx.x; k < n; k += warpSize)
    c[k] = a[k] + b[k];
}
