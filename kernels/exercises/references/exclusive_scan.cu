__global__ void scan(const int* in, int* out, int n) {
  const int part = WARPLENS_THREADS;
  for (int first = threadIdx.x * part; first < n;
       first += warpSize * part)
    for (int i = first; i < min(first + part, n); i++)
      out[i] =
          i == first ? 0 : out[i - 1] + in[i - 1];
}
