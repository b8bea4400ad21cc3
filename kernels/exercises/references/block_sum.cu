__global__ void sum(const int* in, int* out, int n) {
  for (int k = 0; threadIdx.x == 0 && k < n; k++)
    out[0] += in[k];
}
