__global__ void branch(int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = i;
  if (threadIdx.x % 2 == 0) {
    v = v * 3;
    v = v + 1;
    v = v ^ 5;
  } else {
    v = v / 2;
    v = v - 7;
    v = v | 8;
  }
  if (i < n)
    out[i] = v;
}
