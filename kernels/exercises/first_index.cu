__global__ void number(int* out, int n) {
  // Your code goes here.
}
