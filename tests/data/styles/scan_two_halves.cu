// Two halves of one array take turns.
#define N 32

__global__ void prefix(float* dst, const float* src) {
  __shared__ float temp[2 * N];
  int me = threadIdx.x, to = 0;
  temp[me] = src[blockIdx.x * N + me];
  __syncthreads();
  for (int gap = 1; gap < N; gap <<= 1) {
    const float* old = temp + to * N;
    to = 1 - to;
    temp[to * N + me] =
        me >= gap ? old[me] + old[me - gap] : old[me];
    __syncthreads();
  }
  dst[blockIdx.x * N + me] = temp[to * N + me];
}
