#include <cstdio>

__global__ void store(int* p) { *p = 1; }

int main() {
  store<<<1, 1>>>(nullptr);
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
  printf("%d\n", cudaGetLastError());
  int* p;
  printf("%d\n", cudaMalloc(&p, 4));
}
