#include <cstdio>
__global__ void saxpy(float a, const float* x, float* y) {
    int i = threadIdx.x;
    y[i] = a * x[i] + y[i];
}
int main() {
    float x[256], y[256], r[256], *dx, *dy;
    for (int i = 0; i < 256; i++) {
        x[i] = 1.f / (i + 1);
        y[i] = i * .001f;
    }
    cudaMalloc(&dx, 1024);
    cudaMalloc(&dy, 1024);
    cudaMemcpy(dx, x, 1024, cudaMemcpyHostToDevice);
    cudaMemcpy(dy, y, 1024, cudaMemcpyHostToDevice);
    saxpy<<<1, 256>>>(.3f, dx, dy);
    cudaMemcpy(r, dy, 1024, cudaMemcpyDeviceToHost);
    int bad = 0;
    for (int i = 0; i < 256; i++) bad += r[i] != .3f * x[i] + y[i];
    printf("%d differ\n", bad);
    cudaFree(dx);
    cudaFree(dy);
}
