__global__ void differences(const int* in, int* out,
                            int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] - (i > 0 ? in[i - 1] : 0);
}
