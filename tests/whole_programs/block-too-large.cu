#include <cstdio>

__global__ void number(int* p) { p[threadIdx.y * 64 + threadIdx.x] = threadIdx.x; }

int main() {
  static int host[4096];
  int* data;
  cudaMalloc(&data, sizeof host);
  number<<<1, dim3(64, 64)>>>(data);
  cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
  cudaFree(data);
}
