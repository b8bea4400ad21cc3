#include <cstdio>

__device__ int add(int a, int b) { return a + b; }
__device__ int multiply(int a, int b) { return a * b; }
__device__ int (*operations[2])(int, int) = {add, multiply};

__global__ void make(int** rows) {
  int* row = (int*)malloc(4 * sizeof(int));
  for (int i = 0; i < 4; ++i) row[i] = threadIdx.x + i + 1;
  rows[threadIdx.x] = row;
}

__global__ void fold(int** rows, int* out) {
  int* row = rows[threadIdx.x];
  int result = row[0];
  for (int i = 1; i < 4; ++i) result = operations[threadIdx.x % 2](result, row[i]);
  out[threadIdx.x] = result;
  free(row);
}

int main() {
  int **rows, *out, host[4];
  cudaMalloc(&rows, 4 * sizeof(int*));
  cudaMalloc(&out, sizeof host);
  make<<<1, 4>>>(rows);
  fold<<<1, 4>>>(rows, out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  printf("%d %d %d %d\n", host[0], host[1], host[2], host[3]);
  cudaFree(rows);
  cudaFree(out);
}
