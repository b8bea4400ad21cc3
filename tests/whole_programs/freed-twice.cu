#include <cstdio>

int main() {
  int *a, *b;
  cudaMalloc(&a, 64);
  b = a;
  cudaFree(a);
  printf("%s\n", cudaGetErrorName(cudaFree(b)));
}
