// The right answer where the blocks take turns, four
// values a thread. It runs as a single warp.
__global__ void sum(const int* in, int* out, int n) {
  for (int block = threadIdx.x;
       block < WARPLENS_BLOCKS; block += warpSize)
    out[block] = 0;
  __syncwarp();
  for (int i = threadIdx.x; i < n; i += warpSize) {
    int turn = i / 4 / WARPLENS_THREADS;
    bool is_left_over = i >= n / 4 * 4;
    atomicAdd(
        &out[is_left_over ? 0
                          : turn % WARPLENS_BLOCKS],
        in[i]);
  }
}
