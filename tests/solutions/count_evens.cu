__global__ void count_evens(const int* in, int* out,
                            int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] % 2 == 0)
    atomicAdd(&out[0], 1);
}
