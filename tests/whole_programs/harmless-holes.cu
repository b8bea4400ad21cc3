#include <cstdio>

struct Item {
  char tag;
  double value;
};

__global__ void make(Item* items, int* roomy) {
  items[threadIdx.x].tag = 'a' + threadIdx.x;
  items[threadIdx.x].value = threadIdx.x * 1.5;
  roomy[threadIdx.x] = threadIdx.x;
}

__global__ void reverse(const Item* in, Item* out) { out[3 - threadIdx.x] = in[threadIdx.x]; }

int main() {
  Item *items, *reversed, host[4];
  int *roomy, used[4];
  cudaMalloc(&items, sizeof host);
  cudaMalloc(&reversed, sizeof host);
  cudaMalloc(&roomy, 1000 * sizeof(int));
  make<<<1, 4>>>(items, roomy);
  reverse<<<1, 4>>>(items, reversed);
  cudaMemcpy(host, reversed, sizeof host, cudaMemcpyDeviceToHost);
  cudaMemcpy(used, roomy, sizeof used, cudaMemcpyDeviceToHost);
  printf("%c %g %d\n", host[0].tag, host[0].value, used[3]);
  cudaFree(items);
  cudaFree(reversed);
  cudaFree(roomy);
}
