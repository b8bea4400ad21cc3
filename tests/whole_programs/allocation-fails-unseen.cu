#include <cstdio>

__global__ void clear(float* p) { p[threadIdx.x] = 0; }

int main(int argc, char**) {
  int side = 30000 + argc;
  int bytes = (int)(4u * side * side);
  float* data = nullptr;
  cudaMalloc(&data, bytes);
  clear<<<1, 32>>>(data);
  cudaDeviceSynchronize();
  cudaFree(data);
}
