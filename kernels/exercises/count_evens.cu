__global__ void count_evens(const int* in, int* out,
                            int n) {
  // Your code goes here.
}
