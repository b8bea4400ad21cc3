#define CHECK(call)                   \
  if (cudaError_t e = (call)) {       \
    printf("line %d: %s\n", __LINE__, \
           cudaGetErrorName(e));      \
    exit(1);                          \
  }

__global__ void slow(int* data, int n, int pause) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // Sleeping stands in for heavy work.
  __nanosleep(1000 * pause);
  if (i < n)
    data[i] *= 2;
}
