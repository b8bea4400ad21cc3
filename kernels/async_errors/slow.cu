__global__ void slow(int* data, int n, int pause) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // Sleeping stands in for heavy work.
  __nanosleep(1000 * pause);
  if (i < n)
    data[i] *= 2;
}
