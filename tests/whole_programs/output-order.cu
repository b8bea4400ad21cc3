#include <cstdio>

__global__ void say(int n) { printf("kernel %d %5.2f %s\n", n, n / 3.0, "ok"); }

int main() {
  say<<<1, 1>>>(1);
  printf("host 1\n");
  cudaDeviceSynchronize();
  printf("host 2\n");
  say<<<1, 1>>>(2);
  printf("host 3\n");
  cudaDeviceReset();
}
