#include <cstdio>

struct Matrix {
  int width;
  float* values;
};

__global__ void negate(Matrix m) { m.values[threadIdx.x] *= -1; }

int main() {
  Matrix m{8, new float[8]()};
  negate<<<1, 8>>>(m);
  cudaDeviceSynchronize();
  delete[] m.values;
}
