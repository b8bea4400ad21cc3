__global__ void number(int* out, int n) {
  // Your code goes here.
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i;
}
