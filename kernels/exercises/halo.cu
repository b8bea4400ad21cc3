__global__ void window(const int* in, int* out,
                       int n) {
  extern __shared__ int tile[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // Your code goes here.
}
