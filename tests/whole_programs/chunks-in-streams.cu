#include <cstdio>

__global__ void square(int* p) { p[threadIdx.x] *= p[threadIdx.x]; }
__global__ void first(const int* p, int* out) { *out = p[255] + p[1]; }

int main() {
  int *host, *data, *out, result;
  cudaMallocHost(&host, 256 * sizeof(int));
  cudaMalloc(&data, 256 * sizeof(int));
  cudaMalloc(&out, sizeof(int));
  cudaStream_t streams[4];
  for (int s = 0; s < 4; ++s) {
    cudaStreamCreate(&streams[s]);
    for (int i = 0; i < 64; ++i) host[s * 64 + i] = s * 64 + i;
    cudaMemcpyAsync(data + s * 64, host + s * 64, 64 * sizeof(int), cudaMemcpyHostToDevice, streams[s]);
    square<<<1, 64, 0, streams[s]>>>(data + s * 64);
    cudaMemcpyAsync(host + s * 64, data + s * 64, 64 * sizeof(int), cudaMemcpyDeviceToHost, streams[s]);
  }
  cudaStreamSynchronize(streams[1]);
  printf("%d\n", host[100]);
  first<<<1, 1>>>(data, out);
  cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
  printf("%d %d\n", result, host[200]);
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
  cudaFreeHost(host);
  cudaFree(data);
  cudaFree(out);
}
