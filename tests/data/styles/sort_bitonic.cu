// A sorting network, which swaps and never adds.
#define SIZE 16

__global__ void bitonic(int* keys) {
  __shared__ int s[SIZE];
  int t = threadIdx.x;
  s[t] = keys[blockIdx.x * SIZE + t];
  __syncthreads();
  for (int k = 2; k <= SIZE; k *= 2)
    for (int j = k / 2; j > 0; j /= 2) {
      int other = t ^ j;
      if (other > t &&
          (s[t] > s[other]) == ((t & k) == 0)) {
        int kept = s[t];
        s[t] = s[other];
        s[other] = kept;
      }
      __syncthreads();
    }
  keys[blockIdx.x * SIZE + t] = s[t];
}
