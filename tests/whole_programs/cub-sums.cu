#include <cstdio>
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_reduce.cuh>

__global__ void blockSums(const int* in, int* sums) {
  using Reduce = cub::BlockReduce<int, 128>;
  __shared__ Reduce::TempStorage storage;
  int sum = Reduce(storage).Sum(in[blockIdx.x * 128 + threadIdx.x]);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

int main() {
  int *in, *sums, *total;
  cudaMallocManaged(&in, 1024 * sizeof(int));
  cudaMalloc(&sums, 8 * sizeof(int));
  cudaMallocManaged(&total, sizeof(int));
  for (int i = 0; i < 1024; ++i) in[i] = i;
  blockSums<<<8, 128>>>(in, sums);
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceReduce::Sum(scratch, bytes, sums, total, 8);
  cudaMalloc(&scratch, bytes);
  cub::DeviceReduce::Sum(scratch, bytes, sums, total, 8);
  cudaDeviceSynchronize();
  printf("%d\n", *total);
  for (void* p : {(void*)in, (void*)sums, (void*)total, scratch}) cudaFree(p);
}
