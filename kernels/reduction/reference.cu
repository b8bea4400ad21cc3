// The right answer, which every variant is compared
// with. It runs as a single warp.
__global__ void sum(const int* in, int* out, int n) {
  for (int block = threadIdx.x;
       block < WARPLENS_BLOCKS; block += warpSize) {
    int first = block * WARPLENS_THREADS;
    int total = 0;
    for (int i = first;
         i < min(first + WARPLENS_THREADS, n); i++)
      total += in[i];
    out[block] = total;
  }
}
