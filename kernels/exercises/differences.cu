__global__ void differences(const int* in, int* out,
                            int n) {
  // Your code goes here.
}
