#include <cstdio>

__global__ void number(float* rows, size_t pitch, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) ((float*)((char*)rows + y * pitch))[x] += y * 100 + x;
}

int main() {
  const int width = 10, height = 5;
  float* rows;
  size_t pitch;
  cudaMallocPitch(&rows, &pitch, width * sizeof(float), height);
  cudaMemset2D(rows, pitch, 0, width * sizeof(float), height);
  number<<<dim3(3, 2), dim3(4, 4)>>>(rows, pitch, width, height);
  float tight[height][width];
  cudaMemcpy2D(tight, sizeof tight[0], rows, pitch, sizeof tight[0], height, cudaMemcpyDeviceToHost);
  char* whole = new char[pitch * height];
  cudaMemcpy(whole, rows, pitch * height, cudaMemcpyDeviceToHost);
  printf("%zu %g %g\n", pitch, tight[4][9], *(float*)(whole + 2 * pitch));
  delete[] whole;
  cudaFree(rows);
}
