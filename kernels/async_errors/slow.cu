__global__ void slow(int* data, int n, int pause) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // Stands in for heavy work, of about that length.
  __nanosleep(1000 * pause);
  if (i < n)
    data[i] *= 2;
}
