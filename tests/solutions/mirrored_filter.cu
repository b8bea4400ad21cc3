__global__ void convolve(const int* in,
                         const int* weights, int* out,
                         int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int sum = 0;
  for (int k = 0; k < 5; k++) {
    int j = abs(i + k - 2);
    sum +=
        weights[k] * in[j < n ? j : 2 * (n - 1) - j];
  }
  out[i] = sum;
}
