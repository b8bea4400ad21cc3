__global__ void hello(int* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    printf("block %d, thread %d\n", blockIdx.x,
           threadIdx.x);
}
