__global__ void cubes(int* out, int n) {
  // Your code goes here.
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i * i * i;
}
