__global__ void square(const int* in, int* out,
                       int n) {
  for (int k = threadIdx.x; k < n; k += warpSize)
    out[k] = in[k] * in[k];
}
