__global__ void convolve(const int* in,
                         const int* weights, int* out,
                         int n) {
  // Your code goes here.
}
