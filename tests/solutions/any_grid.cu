__global__ void square(const int* in, int* out,
                       int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < n;
       i += gridDim.x * blockDim.x)
    out[i] = in[i] * in[i];
}
