#include <cstdio>
#include <cublas_v2.h>
int main() {
    const int m = 9, n = 4, k = 6;
    float *a, *c, one = 1, zero = 0, first;
    cudaMalloc(&a, 100 * sizeof(float));
    cudaMalloc(&c, m * n * sizeof(float));
    cudaMemset(a, 0, 100 * sizeof(float));
    cublasHandle_t blas;
    cublasCreate(&blas);
    int status = cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, a, k, a, k, &zero, c, m);
    cudaMemcpy(&first, c, sizeof first, cudaMemcpyDeviceToHost);
    printf("%d %d\n", status, cudaGetLastError());
    cublasDestroy(blas);
    cudaFree(a);
    cudaFree(c);
}
