__global__ void number(int* out, int n) {
  for (int k = threadIdx.x; k < n; k += warpSize)
    out[k] = k;
}
