__global__ void cubes(int* out, int n) {
  for (int k = threadIdx.x; k < n; k += warpSize)
    out[k] = k * k * k;
}
