#include <cstdio>

__global__ void fill(int* p, int value) { p[threadIdx.x] = value; }

int main() {
  int *host, *data;
  cudaMallocHost(&host, 128 * sizeof(int));
  cudaMalloc(&data, 128 * sizeof(int));
  cudaStream_t streams[2];
  for (int s = 0; s < 2; ++s) {
    cudaStreamCreate(&streams[s]);
    fill<<<1, 64, 0, streams[s]>>>(data + s * 64, s + 1);
    cudaMemcpyAsync(host + s * 64, data + s * 64, 64 * sizeof(int), cudaMemcpyDeviceToHost, streams[s]);
  }
  cudaStreamSynchronize(streams[0]);
  printf("%d\n", host[3]);
  printf("%d\n", host[100]);
  cudaFreeHost(host);
  cudaFree(data);
}
