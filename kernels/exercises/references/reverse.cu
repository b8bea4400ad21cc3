__global__ void reverse(const int* in, int* out,
                        int n) {
  for (int k = threadIdx.x; k < n; k += warpSize)
    out[n - 1 - k] = in[k];
}
