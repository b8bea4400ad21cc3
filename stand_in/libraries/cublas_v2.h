// The part of cuBLAS that warplens computes, for a toolkit that lacks the header. Names and numbers are cuBLAS's.
#pragma once

// By these, the helpers of NVIDIA's samples know that cuBLAS is there.
#define CUBLAS_API_H_
#define CUBLAS_V2_H_

#include <cuda_runtime_api.h>
#include <library_types.h>
#ifdef __cplusplus
#include <cuda_fp16.h>
#endif

// NOLINTBEGIN(readability-identifier-naming, modernize-use-using, performance-enum-size, bugprone-macro-parentheses)
typedef struct cublasContext* cublasHandle_t;
typedef cudaDataType cublasDataType_t;
typedef enum {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_NOT_INITIALIZED = 1,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH = 8,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR = 14,
    CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;
typedef enum { CUBLAS_OP_N = 0, CUBLAS_OP_T = 1, CUBLAS_OP_C = 2 } cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST = 0, CUBLAS_POINTER_MODE_DEVICE = 1 } cublasPointerMode_t;
typedef enum {
    CUBLAS_DEFAULT_MATH = 0,
    CUBLAS_TENSOR_OP_MATH = 1,
    CUBLAS_PEDANTIC_MATH = 2,
    CUBLAS_TF32_TENSOR_OP_MATH = 3
} cublasMath_t;
typedef enum {
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99
} cublasGemmAlgo_t;
typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC = 65,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC = 69,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_64F_PEDANTIC = 71,
    CUBLAS_COMPUTE_32I = 72,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF = 75,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

// A program links to the same symbols as with cuBLAS's own header, where the older functions end in _v2.
#ifdef __cplusplus
#define WARPLENS_BLAS extern "C" cublasStatus_t
#else
#define WARPLENS_BLAS cublasStatus_t
#endif
#define WARPLENS_BLAS_V2(name, ...) WARPLENS_BLAS name(__VA_ARGS__) __asm__(#name "_v2");

WARPLENS_BLAS_V2(cublasCreate, cublasHandle_t* handle)
WARPLENS_BLAS_V2(cublasDestroy, cublasHandle_t handle)
WARPLENS_BLAS_V2(cublasGetVersion, cublasHandle_t handle, int* version)
WARPLENS_BLAS_V2(cublasSetStream, cublasHandle_t handle, cudaStream_t stream)
WARPLENS_BLAS_V2(cublasGetStream, cublasHandle_t handle, cudaStream_t* stream)
WARPLENS_BLAS_V2(cublasSetPointerMode, cublasHandle_t handle, cublasPointerMode_t mode)
WARPLENS_BLAS_V2(cublasGetPointerMode, cublasHandle_t handle, cublasPointerMode_t* mode)
WARPLENS_BLAS cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
WARPLENS_BLAS cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);

#define WARPLENS_VECTOR_COPY int n, int element_bytes, const void *x, int incx, void *y, int incy
#define WARPLENS_MATRIX_COPY int rows, int columns, int element_bytes, const void *a, int lda, void *b, int ldb
WARPLENS_BLAS cublasSetVector(WARPLENS_VECTOR_COPY);
WARPLENS_BLAS cublasGetVector(WARPLENS_VECTOR_COPY);
WARPLENS_BLAS cublasSetMatrix(WARPLENS_MATRIX_COPY);
WARPLENS_BLAS cublasGetMatrix(WARPLENS_MATRIX_COPY);
WARPLENS_BLAS cublasSetVectorAsync(WARPLENS_VECTOR_COPY, cudaStream_t stream);
WARPLENS_BLAS cublasGetVectorAsync(WARPLENS_VECTOR_COPY, cudaStream_t stream);
WARPLENS_BLAS cublasSetMatrixAsync(WARPLENS_MATRIX_COPY, cudaStream_t stream);
WARPLENS_BLAS cublasGetMatrixAsync(WARPLENS_MATRIX_COPY, cudaStream_t stream);

#define WARPLENS_ON_X(T) cublasHandle_t handle, int n, const T *x, int incx
#define WARPLENS_SIZES cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n
#define WARPLENS_GEMM(T) \
    WARPLENS_SIZES, int k, const T *alpha, const T *a, int lda, const T *b, int ldb, const T *beta, T *c, int ldc
#define WARPLENS_GEMM_BATCHED(T)                                                                                  \
    WARPLENS_SIZES, int k, const T *alpha, const T *const *a, int lda, const T *const *b, int ldb, const T *beta, \
        T *const *c, int ldc, int batches
#define WARPLENS_GEMM_STRIDED(T)                                                                         \
    WARPLENS_SIZES, int k, const T *alpha, const T *a, int lda, long long stride_a, const T *b, int ldb, \
        long long stride_b, const T *beta, T *c, int ldc, long long stride_c, int batches

/// The functions of one precision.
#define WARPLENS_PRECISION(P, p, T)                                                                                \
    WARPLENS_BLAS_V2(cublasI##p##amax, WARPLENS_ON_X(T), int* result)                                              \
    WARPLENS_BLAS_V2(cublasI##p##amin, WARPLENS_ON_X(T), int* result)                                              \
    WARPLENS_BLAS_V2(cublas##P##asum, WARPLENS_ON_X(T), T* result)                                                 \
    WARPLENS_BLAS_V2(cublas##P##nrm2, WARPLENS_ON_X(T), T* result)                                                 \
    WARPLENS_BLAS_V2(cublas##P##dot, WARPLENS_ON_X(T), const T* y, int incy, T* result)                            \
    WARPLENS_BLAS_V2(cublas##P##copy, WARPLENS_ON_X(T), T* y, int incy)                                            \
    WARPLENS_BLAS_V2(cublas##P##swap, cublasHandle_t handle, int n, T* x, int incx, T* y, int incy)                \
    WARPLENS_BLAS_V2(cublas##P##scal, cublasHandle_t handle, int n, const T* alpha, T* x, int incx)                \
    WARPLENS_BLAS_V2(cublas##P##axpy, cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y,    \
                     int incy)                                                                                     \
    WARPLENS_BLAS_V2(cublas##P##gemv, cublasHandle_t handle, cublasOperation_t op_a, int m, int n, const T* alpha, \
                     const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy)                     \
    WARPLENS_BLAS_V2(cublas##P##ger, cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx,    \
                     const T* y, int incy, T* a, int lda)                                                          \
    WARPLENS_BLAS_V2(cublas##P##gemm, WARPLENS_GEMM(T))                                                            \
    WARPLENS_BLAS cublas##P##geam(WARPLENS_SIZES, const T* alpha, const T* a, int lda, const T* beta, const T* b,  \
                                  int ldb, T* c, int ldc);                                                         \
    WARPLENS_BLAS cublas##P##gemmBatched(WARPLENS_GEMM_BATCHED(T));                                                \
    WARPLENS_BLAS cublas##P##gemmStridedBatched(WARPLENS_GEMM_STRIDED(T));
WARPLENS_PRECISION(S, s, float)
WARPLENS_PRECISION(D, d, double)

#define WARPLENS_GEMM_EX(Factor)                                                                            \
    WARPLENS_SIZES, int k, const Factor *alpha, const void *a, cudaDataType type_a, int lda, const void *b, \
        cudaDataType type_b, int ldb, const Factor *beta, void *c, cudaDataType type_c, int ldc
#define WARPLENS_GEMM_STRIDED_EX                                                                               \
    WARPLENS_SIZES, int k, const void *alpha, const void *a, cudaDataType type_a, int lda, long long stride_a, \
        const void *b, cudaDataType type_b, int ldb, long long stride_b, const void *beta, void *c,            \
        cudaDataType type_c, int ldc, long long stride_c, int batches
WARPLENS_BLAS cublasSgemmEx(WARPLENS_GEMM_EX(float));
WARPLENS_BLAS cublasGemmEx(WARPLENS_GEMM_EX(void), cublasComputeType_t compute, cublasGemmAlgo_t algorithm);
WARPLENS_BLAS cublasGemmStridedBatchedEx(WARPLENS_GEMM_STRIDED_EX, cublasComputeType_t compute,
                                         cublasGemmAlgo_t algorithm);

#ifdef __cplusplus
extern "C" const char* cublasGetStatusName(cublasStatus_t status);
extern "C" const char* cublasGetStatusString(cublasStatus_t status);
WARPLENS_BLAS cublasHgemm(WARPLENS_GEMM(__half));
WARPLENS_BLAS cublasHgemmBatched(WARPLENS_GEMM_BATCHED(__half));
WARPLENS_BLAS cublasHgemmStridedBatched(WARPLENS_GEMM_STRIDED(__half));

/// Before CUDA 11 the arithmetic was named by a type of data, and C++ may still do so.
inline cublasStatus_t cublasGemmEx(WARPLENS_GEMM_EX(void), cudaDataType compute, cublasGemmAlgo_t algorithm) {
    const cublasComputeType_t wider = compute == CUDA_R_64F ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
    return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, type_a, lda, b, type_b, ldb, beta, c, type_c, ldc,
                        compute == CUDA_R_16F ? CUBLAS_COMPUTE_16F : wider, algorithm);
}
#endif
// NOLINTEND(readability-identifier-naming, modernize-use-using, performance-enum-size, bugprone-macro-parentheses)
