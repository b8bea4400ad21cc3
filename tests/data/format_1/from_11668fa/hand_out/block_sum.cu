__global__ void sum(const int* in, int* out, int n) {
  extern __shared__ int tile[];
  // Your code goes here.
}
