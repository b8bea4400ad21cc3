// Blelloch's exclusive scan: up the tree and down.
constexpr int THREADS = 8, CELLS = 2 * THREADS;

__global__ void exclusive(const int* in, int* out) {
  __shared__ int cell[CELLS];
  int t = threadIdx.x, base = blockIdx.x * CELLS;
  for (int j = t; j < CELLS; j += THREADS)
    cell[j] = in[base + j];
  for (int gap = 1; gap < CELLS; gap *= 2) {
    __syncthreads();
    if (int r = (t + 1) * 2 * gap - 1; r < CELLS)
      cell[r] += cell[r - gap];
  }
  if (t == 0)
    cell[CELLS - 1] = 0;
  for (int gap = THREADS; gap > 0; gap /= 2) {
    __syncthreads();
    if (int r = (t + 1) * 2 * gap - 1; r < CELLS) {
      int left = cell[r - gap];
      cell[r - gap] = cell[r];
      cell[r] += left;
    }
  }
  __syncthreads();
  for (int j = t; j < CELLS; j += THREADS)
    out[base + j] = cell[j];
}
