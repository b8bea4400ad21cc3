__global__ void dot(const int* a, const int* b,
                    int* out, int n) {
  extern __shared__ int tile[];
  // Your code goes here.
}
