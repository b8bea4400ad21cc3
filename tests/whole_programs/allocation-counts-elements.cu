#include <cstdio>

__global__ void clear(float* p, int n) {
  if (threadIdx.x < n) p[threadIdx.x] = 0;
}

int main() {
  const int n = 64;
  float *data, host[n];
  cudaMalloc(&data, n);
  clear<<<1, n>>>(data, n);
  cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(data);
}
