__global__ void count(const int* in, int* out,
                      int n) {
  for (int k = 0; threadIdx.x == 0 && k < n; k++)
    out[in[k] / 4]++;
}
