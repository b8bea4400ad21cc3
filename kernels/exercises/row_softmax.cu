__global__ void softmax(const float* in, float* out,
                        int W, int H) {
  // Your code goes here.
}
