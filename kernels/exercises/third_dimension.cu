__global__ void label(int* out, int W, int H, int D) {
  // Your code goes here.
}
