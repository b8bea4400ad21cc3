__global__ void box(const int* in, int* out, int W,
                    int H) {
  extern __shared__ int tile[];
  // Your code goes here.
}
