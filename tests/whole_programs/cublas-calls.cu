#include <cstdio>
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <vector>
template <class T> T* filled(int n, int step) {
    std::vector<T> h(n);
    for (int i = 0; i < n; i++) h[i] = float(i * step % 7 - 3);
    T* d;
    cudaMalloc(&d, n * sizeof(T));
    cublasSetVector(n, sizeof(T), h.data(), 1, d, 1);
    return d;
}
// Each element counts by its place, so a transposed or shifted result shows.
template <class T> void show(const char* name, T* d, int n = 200) {
    std::vector<T> h(n);
    cublasGetVector(n, sizeof(T), d, 1, h.data(), 1);
    double sum = 0;
    for (int i = 0; i < n; i++) sum += (i + 1) * double(float(h[i]));
    printf("%s %g\n", name, sum);
}
int main() {
    cublasHandle_t blas;
    cublasCreate(&blas);
    float *a = filled<float>(200, 3), *b = filled<float>(200, 5), *c = filled<float>(200, 2), two = 2, less = -1, zero = 0, f;
    double *x = filled<double>(200, 4), *y = filled<double>(200, 1), half_ = 0.5, one = 1, d;
    __half *p = filled<__half>(200, 2), *q = filled<__half>(200, 3), *r = filled<__half>(200, 4), h1 = 1.0f;
    const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
    int place;
    cublasSaxpy(blas, 20, &two, a, 2, c, -3); show("axpy", c);
    cublasDscal(blas, 30, &half_, x, 3); show("scal", x);
    cublasScopy(blas, 9, a, -1, c + 100, 2); show("copy", c);
    cublasDswap(blas, 11, x, 1, y, 4); show("swap", x); show("swap", y);
    cublasSdot(blas, 50, a, 1, b, -2, &f); printf("dot %g\n", f);
    cublasSasum(blas, 60, c, 3, &f); printf("asum %g\n", f);
    cublasDnrm2(blas, 70, y, 2, &d); printf("nrm2 %.9f\n", d);
    cublasIsamax(blas, 100, c, 1, &place); printf("amax %d\n", place);
    cublasIdamin(blas, 100, y, 2, &place); printf("amin %d\n", place);
    cublasSasum(blas, 0, c, 1, &f); printf("empty %g\n", f);
    cublasSgemv(blas, N, 5, 7, &two, a, 6, b, 2, &less, c, 1); show("gemv", c);
    cublasSgemv(blas, T, 5, 7, &two, a, 6, b, 1, &zero, c, 3); show("gemv", c);
    cublasDger(blas, 4, 6, &one, x, 1, x + 50, 2, y, 5); show("ger", y);
    cublasSgeam(blas, T, N, 4, 6, &two, a, 7, &less, b, 5, c, 4); show("geam", c);
    cublasSgeam(blas, T, N, 4, 6, &two, a, 6, &zero, nullptr, 4, c, 9); show("geam", c);
    for (cublasOperation_t first : {N, T})
        for (cublasOperation_t second : {N, T}) {
            cublasSgemm(blas, first, second, 3, 5, 4, &two, a, 6, b, 7, &less, c, 8); show("gemm", c);
        }
    cublasSgemm(blas, N, N, 3, 5, 0, &two, a, 3, b, 1, &less, c, 3); show("no depth", c);
    cublasDgemmStridedBatched(blas, N, T, 3, 4, 2, &one, x, 3, 0, x + 60, 4, 10, &half_, y, 3, 15, 5); show("strided", y);
    float* lists[6] = {a, a + 40, b + 9, b, c + 70, c};
    float** on_device;
    cudaMalloc(&on_device, sizeof lists);
    cudaMemcpy(on_device, lists, sizeof lists, cudaMemcpyHostToDevice);
    cublasSgemmBatched(blas, T, N, 4, 4, 3, &two, on_device, 3, on_device + 2, 3, &zero, on_device + 4, 4, 2); show("batched", c);
    cublasGemmEx(blas, N, T, 8, 8, 8, &two, p, CUDA_R_16F, 8, q, CUDA_R_16F, 8, &less, c, CUDA_R_32F, 8, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT); show("mixed", c);
    cublasGemmEx(blas, T, N, 8, 4, 8, &two, p, CUDA_R_16F, 8, q, CUDA_R_16F, 8, &zero, r, CUDA_R_16F, 8, CUDA_R_32F, CUBLAS_GEMM_DEFAULT_TENSOR_OP); show("mixed", r);
    cublasHgemm(blas, N, N, 8, 8, 4, &h1, p, 8, q, 4, &h1, r, 8); show("half", r);

    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cublasSetStream(blas, stream);
    cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
    cublasSdot(blas, 10, a, 1, b, 1, c + 199);
    cublasSscal(blas, 40, c + 199, c, 1);
    cudaStreamSynchronize(stream); show("on the device", c);
    float corner[12] = {};
    cublasGetMatrix(3, 2, sizeof(float), a, 5, corner, 6);
    printf("%g %g %g %g\n", corner[2], corner[3], corner[6], corner[8]);
    for (int status : {0, 1, 7, 11, 13})
        printf("%s: %s\n", cublasGetStatusName(cublasStatus_t(status)), cublasGetStatusString(cublasStatus_t(status)));
    cublasDestroy(blas);
    cudaStreamDestroy(stream);
    for (void* array : std::vector<void*>{a, b, c, x, y, p, q, r, on_device}) cudaFree(array);
}
