__global__ void cubes(int* out, int n) {
  // Your code goes here.
}
