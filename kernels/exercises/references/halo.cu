__global__ void window(const int* in, int* out,
                       int n) {
  for (int k = threadIdx.x; k < n; k += warpSize)
    out[k] = (k > 0 ? in[k - 1] : 0) + in[k] +
             (k + 1 < n ? in[k + 1] : 0);
}
