__global__ void count_evens(const int* in, int* out,
                            int n) {
  for (int k = 0; threadIdx.x == 0 && k < n; k++)
    out[0] += 1 - in[k] % 2;
}
