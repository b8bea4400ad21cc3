// Change this, or paste a whole program over it.
__global__ void square(const int* in, int* out,
                       int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] * in[i];
}
