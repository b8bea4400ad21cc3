// The right answer, which every variant is compared
// with: each block scans its own part. It runs as a
// single warp.
__global__ void scan(const int* in, int* out, int n) {
  const int part = WARPLENS_THREADS;
  for (int first = threadIdx.x * part; first < n;
       first += warpSize * part) {
    int total = 0;
    for (int i = first; i < min(first + part, n); i++)
      out[i] = total += in[i];
  }
}
