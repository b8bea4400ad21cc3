__global__ void product(const int* a, const int* b,
                        int* c, int W, int H, int K) {
  __shared__ int As[16][16], Bs[16][16];
  // Your code goes here.
}
