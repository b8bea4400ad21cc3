#include <chrono>
#include <cstdio>

__global__ void copy(const float* in, float* out) { out[blockIdx.x * 256 + threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x]; }

int main() {
  float *in, *out;
  cudaMalloc(&in, 4096 * sizeof(float));
  cudaMalloc(&out, 4096 * sizeof(float));
  cudaMemset(in, 0, 4096 * sizeof(float));
  copy<<<16, 256>>>(in, out);  // To warm up.
  cudaDeviceSynchronize();
  auto start = std::chrono::steady_clock::now();
  for (int round = 0; round < 200; ++round) copy<<<16, 256>>>(in, out);
  cudaDeviceSynchronize();
  printf("%d\n", std::chrono::steady_clock::now() > start);
  cudaFree(in);
  cudaFree(out);
}
