#include <cstdio>

__constant__ float weights[3];
__device__ int table[4] = {1, 2, 3, 4};
__device__ float total;
__managed__ int visits = 10;

__global__ void weigh() {
  atomicAdd(&total, weights[threadIdx.x % 3] * table[threadIdx.x]);
  atomicAdd(&visits, 1);
}

int main() {
  const float chosen[] = {0.5f, 2, 8};
  cudaMemcpyToSymbol(weights, chosen, sizeof chosen);
  int* address;
  cudaGetSymbolAddress((void**)&address, table);
  cudaMemset(address, 0, sizeof(int));
  visits += 5;
  weigh<<<1, 4>>>();
  float sum;
  cudaMemcpyFromSymbol(&sum, total, sizeof sum);
  printf("%g %d\n", sum, visits);
}
