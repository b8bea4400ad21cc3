// Flat tiles in one dynamic array, and a whole
// program.
#include <cstdio>

__global__ void gemm(float* C, const float* A,
                     const float* B, int width) {
  extern __shared__ float both[];
  const int side = blockDim.x;
  float* left = both;
  float* right = both + side * side;
  int row = blockIdx.y * side + threadIdx.y;
  int col = blockIdx.x * side + threadIdx.x;
  int own = threadIdx.y * side + threadIdx.x;
  float acc = 0.0f;
  for (int m = 0; m < width / side; ++m) {
    left[own] =
        A[row * width + m * side + threadIdx.x];
    right[own] =
        B[(m * side + threadIdx.y) * width + col];
    __syncthreads();
    for (int e = 0; e < side; ++e)
      acc = fmaf(left[threadIdx.y * side + e],
                 right[e * side + threadIdx.x], acc);
    __syncthreads();
  }
  C[row * width + col] = acc;
}

int main() {
  const int width = 24;
  float *A, *B, *C;
  cudaMallocManaged(&A, width * width * 4);
  cudaMallocManaged(&B, width * width * 4);
  cudaMallocManaged(&C, width * width * 4);
  for (int i = 0; i < width * width; ++i) {
    A[i] = i % 3;
    B[i] = 2;
  }
  gemm<<<dim3(3, 3), dim3(8, 8), 512>>>(C, A, B,
                                        width);
  cudaDeviceSynchronize();
  printf("%f\n", C[0]);
}
