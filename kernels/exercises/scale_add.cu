__global__ void scale_add(const int* a, const int* b,
                          int* out, int n) {
  // Your code goes here.
}
