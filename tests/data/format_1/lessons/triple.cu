__global__ void triple(int* data, int n, int pause) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __nanosleep(1000 * pause);
  if (i < n)
    data[i] *= 3;
}
