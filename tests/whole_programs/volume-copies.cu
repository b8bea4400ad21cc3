#include <cstdio>

__global__ void twice(cudaPitchedPtr v) {
  char* slice = (char*)v.ptr + blockIdx.x * v.pitch * v.ysize;
  ((int*)(slice + threadIdx.y * v.pitch))[threadIdx.x] *= 2;
}

int main() {
  int host[3][4][5];
  for (int i = 0; i < 60; ++i) (&host[0][0][0])[i] = i;
  cudaExtent size = make_cudaExtent(5 * sizeof(int), 4, 3);
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, size);
  cudaMemcpy3DParms box = {};
  box.srcPtr = make_cudaPitchedPtr(host, 5 * sizeof(int), 5, 4);
  box.dstPtr = volume;
  box.extent = size;
  box.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&box);
  twice<<<3, dim3(5, 4)>>>(volume);
  box.dstPtr = box.srcPtr;
  box.srcPtr = volume;
  box.kind = cudaMemcpyDefault;
  cudaMemcpy3D(&box);
  printf("%d %d\n", host[1][2][3], host[2][3][4]);
  cudaFree(volume.ptr);
}
