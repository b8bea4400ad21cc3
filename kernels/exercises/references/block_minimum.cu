__global__ void minimum(const int* in, int* out,
                        int n) {
  for (int block = threadIdx.x;
       block < WARPLENS_BLOCKS; block += warpSize) {
    int first = block * WARPLENS_THREADS;
    out[block] = in[first];
    for (int i = first;
         i < min(first + WARPLENS_THREADS, n); i++)
      out[block] = min(out[block], in[i]);
  }
}
