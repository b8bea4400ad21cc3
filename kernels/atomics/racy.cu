__global__ void histogram(const int* data, int* out,
                          int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    int bin = data[i] % BINS;
    out[bin] += 1;
  }
}
