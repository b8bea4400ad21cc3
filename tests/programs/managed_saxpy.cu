%%writefile saxpy.cu
// A notebook cell: managed memory, a grid-stride loop and a million elements.
#include <iostream>
#include <math.h>

__global__
void saxpy(int n, float a, float *x, float *y)
{
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    y[i] = a * x[i] + y[i];
}

int main(void)
{
  int N = 1<<20;
  float *x, *y;
  cudaMallocManaged(&x, N*sizeof(float));
  cudaMallocManaged(&y, N*sizeof(float));
  for (int i = 0; i < N; i++) {
    x[i] = 3.0f;
    y[i] = i % 7;
  }
  int blockSize = 256;
  int numBlocks = (N + blockSize - 1) / blockSize;
  saxpy<<<numBlocks, blockSize>>>(N, 2.0f, x, y);
  cudaDeviceSynchronize();
  float worst = 0.0f;
  for (int i = 0; i < N; i++)
    worst = fmax(worst, fabs(y[i] - 6.0f - i % 7));
  std::cout << "Largest error: " << worst << std::endl;
  cudaFree(x);
  cudaFree(y);
}
