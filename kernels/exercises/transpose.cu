__global__ void transpose(const int* in, int* out,
                          int W, int H) {
  // Your code goes here.
}
