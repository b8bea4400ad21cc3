__global__ void negative(const int* in, int* out,
                         int W, int H) {
  // Your code goes here.
}
