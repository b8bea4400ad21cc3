__global__ void product(const int* a, const int* b,
                        int* c, int W, int H, int K) {
  // Your code goes here.
}
