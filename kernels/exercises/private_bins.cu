__global__ void count(const int* in, int* out,
                      int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&out[in[i] / 4], 1);
}
