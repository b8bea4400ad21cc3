// The right answer, which every variant is compared
// with. It runs as a single warp.
__global__ void copy(const int* in, int* out, int N) {
  for (int k = threadIdx.x; k < N * N; k += warpSize)
    out[k] = in[k];
}
