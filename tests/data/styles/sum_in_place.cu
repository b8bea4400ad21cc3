// No shared memory: the tree is built in the input.
__global__ void reduce(float* data, float* partial) {
  float* own = data + blockIdx.x * blockDim.x;
  for (unsigned s = blockDim.x >> 1; s; s >>= 1) {
    if (threadIdx.x < s)
      own[threadIdx.x] += own[threadIdx.x + s];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    partial[blockIdx.x] = own[0];
}
