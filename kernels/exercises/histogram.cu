__global__ void histogram(const int* in, int* out,
                          int n) {
  __shared__ int counts[10];
  // Your code goes here.
}
