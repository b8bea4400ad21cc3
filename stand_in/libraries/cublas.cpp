// cuBLAS. Each call becomes a copy, or a LibraryCall for warplens to check and compute.
#include "../channel.h"
#include "cublas_v2.h"

using namespace warplens::stand_in;
using protocol::Element;
using protocol::Holder;
using protocol::Layout;
using protocol::LibraryCall;
using protocol::Operand;
using protocol::Routine;

struct cublasContext {  // NOLINT(readability-identifier-naming)
    cudaStream_t stream = nullptr;
    cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
    cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
};

namespace {

/// One of the call's pointers, and its place among the arguments.
struct Array {
    const void* start;
    Element element;
    std::uint8_t argument;
    int lead = 1;
    long long stride = 0;
    Holder holder = Holder::device;
};

Operand vector(const Array& array, int count, bool is_column = false) {
    return {Layout::vector,
            value_of(array.start),
            array.element,
            array.argument,
            1,
            count,
            array.lead,
            static_cast<std::uint8_t>(is_column)};
}

/// The rows and columns are those that the routine sees.
Operand matrix(const Array& array, int rows, int columns, cublasOperation_t operation = CUBLAS_OP_N) {
    const bool is_transposed = operation != CUBLAS_OP_N;
    return {Layout::matrix,
            value_of(array.start),
            array.element,
            array.argument,
            is_transposed ? columns : rows,
            is_transposed ? rows : columns,
            array.lead,
            static_cast<std::uint8_t>(is_transposed),
            array.stride,
            array.holder};
}

cublasStatus_t status_of(cudaError_t error, cublasStatus_t failure) {
    if (error == cudaSuccess) return CUBLAS_STATUS_SUCCESS;
    return error == cudaErrorInvalidValue ? CUBLAS_STATUS_INVALID_VALUE : failure;
}

/// One call that is made with a handle.
class Blas {
public:
    Blas(const char* function, cublasHandle_t handle) : function_(function), handle_(handle) {}

    [[nodiscard]] protocol::Factor factor(const Array& given) const {
        if (handle_ == nullptr || takes_device_scalars()) return {1, vector(given, 1)};
        if (given.element == Element::half) return {__half2float(*static_cast<const __half*>(given.start)), {}};
        if (given.element == Element::single) return {*static_cast<const float*>(given.start), {}};
        return {*static_cast<const double*>(given.start), {}};
    }

    [[nodiscard]] cublasStatus_t run(LibraryCall work) const {
        if (handle_ == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
        work.stream = value_of(handle_->stream);
        return status_of(call(function_, protocol::CallLibrary{&work}), CUBLAS_STATUS_EXECUTION_FAILED);
    }

    /// For a routine that gives one number.
    template <class T>
    cublasStatus_t reduce(Routine routine, const Operand& a, const Operand& b, const Array& place, T* result) const {
        LibraryCall work{routine, a, b, vector(place, 1), {}, {0, {}}};
        if (handle_ == nullptr || takes_device_scalars()) return run(work);
        T value{};
        work.c.start = value_of(&value);
        work.c.holder = Holder::host;
        const cublasStatus_t status = run(work);
        *result = value;
        return status;
    }

    [[nodiscard]] cublasStatus_t gemm(cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
                                      const Array& alpha, const Array& a, const Array& b, const Array& beta,
                                      const Array& c, int batches = 1) const {
        return run({Routine::product, matrix(a, m, k, op_a), matrix(b, k, n, op_b), matrix(c, m, n), factor(alpha),
                    factor(beta), batches});
    }

    [[nodiscard]] Element element_of(cudaDataType type) const {
        if (type != CUDA_R_16F && type != CUDA_R_32F && type != CUDA_R_64F) call(function_, protocol::Refuse{});
        if (type == CUDA_R_16F) return Element::half;
        return type == CUDA_R_32F ? Element::single : Element::real64;
    }

private:
    [[nodiscard]] bool takes_device_scalars() const { return handle_->pointer_mode == CUBLAS_POINTER_MODE_DEVICE; }

    const char* function_;
    cublasHandle_t handle_;
};

/// That of alpha and beta.
Element factors_for(cublasComputeType_t compute) {
    if (compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC) return Element::half;
    return compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC ? Element::real64 : Element::single;
}

cublasStatus_t copy_matrix(const char* function, WARPLENS_MATRIX_COPY, cudaStream_t stream = nullptr) {
    if (rows < 0 || columns < 0 || element_bytes <= 0 || lda <= 0 || ldb <= 0)
        return status_of(fail(function, cudaErrorInvalidValue), CUBLAS_STATUS_INVALID_VALUE);
    const auto bytes = [&](int elements) { return protocol::Size(elements) * element_bytes; };
    protocol::Copy copy{{b, bytes(ldb)},
                        {a, bytes(lda)},
                        {bytes(rows), protocol::Size(columns)},
                        function[std::strlen("cublas")] == 'S' ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost,
                        stream,
                        std::strstr(function, "Async") != nullptr};
    if (lda == rows && ldb == rows) copy.size = {copy.to.pitch = copy.from.pitch = bytes(rows) * columns};
    return call(function, copy).error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

template <class T>
cublasStatus_t set(cublasHandle_t handle, T cublasContext::* setting, T value) {
    if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
    handle->*setting = value;
    return CUBLAS_STATUS_SUCCESS;
}

template <class T>
cublasStatus_t get(cublasHandle_t handle, T cublasContext::* setting, T* value) {
    if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
    *value = handle->*setting;
    return CUBLAS_STATUS_SUCCESS;
}

struct StatusWords {
    const char* name;
    const char* text;
};

StatusWords words_for(cublasStatus_t status) {
    switch (status) {
    case CUBLAS_STATUS_SUCCESS: return {"CUBLAS_STATUS_SUCCESS", "success"};
    case CUBLAS_STATUS_NOT_INITIALIZED: return {"CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"};
    case CUBLAS_STATUS_INVALID_VALUE:
        return {"CUBLAS_STATUS_INVALID_VALUE", "an unsupported value or parameter was passed to the function"};
    case CUBLAS_STATUS_MAPPING_ERROR: return {"CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"};
    case CUBLAS_STATUS_EXECUTION_FAILED:
        return {"CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"};
    default: return {"<unknown>", "<unknown>"};  // No call here returns another.
    }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    *handle = new cublasContext;
    return status_of(succeed(__func__), CUBLAS_STATUS_NOT_INITIALIZED);
}
cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
    delete handle;
    call(__func__, protocol::AwaitDevice{});
    return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasGetVersion(cublasHandle_t /*handle*/, int* version) {
    *version = 130000;
    return CUBLAS_STATUS_SUCCESS;
}
const char* cublasGetStatusName(cublasStatus_t status) {
    return words_for(status).name;
}
const char* cublasGetStatusString(cublasStatus_t status) {
    return words_for(status).text;
}

#define SETTING(Name, Type, member)                                      \
    cublasStatus_t cublasSet##Name(cublasHandle_t handle, Type value) {  \
        return set(handle, &cublasContext::member, value);               \
    }                                                                    \
    cublasStatus_t cublasGet##Name(cublasHandle_t handle, Type* value) { \
        return get(handle, &cublasContext::member, value);               \
    }
SETTING(Stream, cudaStream_t, stream)
SETTING(PointerMode, cublasPointerMode_t, pointer_mode)
SETTING(MathMode, cublasMath_t, math_mode)

#define COPIES(Way)                                                                         \
    cublasStatus_t cublas##Way##Vector(WARPLENS_VECTOR_COPY) {                              \
        return copy_matrix(__func__, 1, n, element_bytes, x, incx, y, incy);                \
    }                                                                                       \
    cublasStatus_t cublas##Way##VectorAsync(WARPLENS_VECTOR_COPY, cudaStream_t stream) {    \
        return copy_matrix(__func__, 1, n, element_bytes, x, incx, y, incy, stream);        \
    }                                                                                       \
    cublasStatus_t cublas##Way##Matrix(WARPLENS_MATRIX_COPY) {                              \
        return copy_matrix(__func__, rows, columns, element_bytes, a, lda, b, ldb);         \
    }                                                                                       \
    cublasStatus_t cublas##Way##MatrixAsync(WARPLENS_MATRIX_COPY, cudaStream_t stream) {    \
        return copy_matrix(__func__, rows, columns, element_bytes, a, lda, b, ldb, stream); \
    }
COPIES(Set)
COPIES(Get)

// In what follows, E is the Element of T. A number after it is the pointer's place among the arguments.
#define PRODUCTS(P, T, E)                                                                                              \
    cublasStatus_t cublas##P##gemm(WARPLENS_GEMM(T)) {                                                                 \
        return Blas(__func__, handle)                                                                                  \
            .gemm(op_a, op_b, m, n, k, {alpha, E, 6}, {a, E, 7, lda}, {b, E, 9, ldb}, {beta, E, 11}, {c, E, 12, ldc}); \
    }                                                                                                                  \
    cublasStatus_t cublas##P##gemmBatched(WARPLENS_GEMM_BATCHED(T)) {                                                  \
        constexpr Holder list = Holder::pointer_list;                                                                  \
        return Blas(__func__, handle)                                                                                  \
            .gemm(op_a, op_b, m, n, k, {alpha, E, 6}, {static_cast<const void*>(a), E, 7, lda, 0, list},               \
                  {static_cast<const void*>(b), E, 9, ldb, 0, list}, {beta, E, 11},                                    \
                  {static_cast<const void*>(c), E, 12, ldc, 0, list}, batches);                                        \
    }                                                                                                                  \
    cublasStatus_t cublas##P##gemmStridedBatched(WARPLENS_GEMM_STRIDED(T)) {                                           \
        return Blas(__func__, handle)                                                                                  \
            .gemm(op_a, op_b, m, n, k, {alpha, E, 6}, {a, E, 7, lda, stride_a}, {b, E, 10, ldb, stride_b},             \
                  {beta, E, 13}, {c, E, 14, ldc, stride_c}, batches);                                                  \
    }

#define REDUCTION(name, routine, T, E, Result, ResultElement)                                                    \
    cublasStatus_t name(WARPLENS_ON_X(T), Result* result) {                                                      \
        return Blas(__func__, handle)                                                                            \
            .reduce(routine, vector({x, E, 2, incx}, incx > 0 ? n : 0), {}, {result, ResultElement, 4}, result); \
    }

#define PRECISION(P, p, T, E)                                                                                        \
    PRODUCTS(P, T, E)                                                                                                \
    REDUCTION(cublasI##p##amax, Routine::largest, T, E, int, Element::bits32)                                        \
    REDUCTION(cublasI##p##amin, Routine::smallest, T, E, int, Element::bits32)                                       \
    REDUCTION(cublas##P##asum, Routine::absolute_sum, T, E, T, E)                                                    \
    REDUCTION(cublas##P##nrm2, Routine::norm, T, E, T, E)                                                            \
    cublasStatus_t cublas##P##dot(WARPLENS_ON_X(T), const T* y, int incy, T* result) {                               \
        return Blas(__func__, handle)                                                                                \
            .reduce(Routine::product, vector({x, E, 2, incx}, n), vector({y, E, 4, incy}, n, true), {result, E, 6},  \
                    result);                                                                                         \
    }                                                                                                                \
    cublasStatus_t cublas##P##copy(WARPLENS_ON_X(T), T* y, int incy) {                                               \
        return Blas(__func__, handle)                                                                                \
            .run({Routine::copy, vector({x, E, 2, incx}, n), {}, vector({y, E, 4, incy}, n)});                       \
    }                                                                                                                \
    cublasStatus_t cublas##P##swap(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy) {                   \
        return Blas(__func__, handle)                                                                                \
            .run({Routine::swap, vector({x, E, 2, incx}, n), {}, vector({y, E, 4, incy}, n)});                       \
    }                                                                                                                \
    cublasStatus_t cublas##P##scal(cublasHandle_t handle, int n, const T* alpha, T* x, int incx) {                   \
        const Blas blas(__func__, handle);                                                                           \
        const Operand both = vector({x, E, 3, incx}, incx > 0 ? n : 0);                                              \
        return blas.run({Routine::sum, both, {}, both, blas.factor({alpha, E, 2}), {0, {}}});                        \
    }                                                                                                                \
    cublasStatus_t cublas##P##axpy(cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y,         \
                                   int incy) {                                                                       \
        const Blas blas(__func__, handle);                                                                           \
        const Operand both = vector({y, E, 5, incy}, n);                                                             \
        return blas.run({Routine::sum, vector({x, E, 3, incx}, n), both, both, blas.factor({alpha, E, 2})});         \
    }                                                                                                                \
    cublasStatus_t cublas##P##gemv(cublasHandle_t handle, cublasOperation_t op_a, int m, int n, const T* alpha,      \
                                   const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy) {       \
        const Blas blas(__func__, handle);                                                                           \
        if (op_a != CUBLAS_OP_N) std::swap(m, n);                                                                    \
        return blas.run({Routine::product, matrix({a, E, 5, lda}, m, n, op_a), vector({x, E, 7, incx}, n, true),     \
                         vector({y, E, 10, incy}, m, true), blas.factor({alpha, E, 4}), blas.factor({beta, E, 9})}); \
    }                                                                                                                \
    cublasStatus_t cublas##P##ger(cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx,         \
                                  const T* y, int incy, T* a, int lda) {                                             \
        const Blas blas(__func__, handle);                                                                           \
        return blas.run({Routine::product, vector({x, E, 4, incx}, m, true), vector({y, E, 6, incy}, n),             \
                         matrix({a, E, 8, lda}, m, n), blas.factor({alpha, E, 3})});                                 \
    }                                                                                                                \
    cublasStatus_t cublas##P##geam(WARPLENS_SIZES, const T* alpha, const T* a, int lda, const T* beta, const T* b,   \
                                   int ldb, T* c, int ldc) {                                                         \
        const Blas blas(__func__, handle);                                                                           \
        return blas.run({Routine::sum, matrix({a, E, 6, lda}, m, n, op_a), matrix({b, E, 9, ldb}, m, n, op_b),       \
                         matrix({c, E, 11, ldc}, m, n), blas.factor({alpha, E, 5}), blas.factor({beta, E, 8})});     \
    }
PRECISION(S, s, float, Element::single)
PRECISION(D, d, double, Element::real64)
PRODUCTS(H, __half, Element::half)

namespace {

cublasStatus_t mixed_gemm(const char* function, WARPLENS_GEMM_EX(void), Element factors) {
    const Blas blas(function, handle);
    return blas.gemm(op_a, op_b, m, n, k, {alpha, factors, 6}, {a, blas.element_of(type_a), 7, lda},
                     {b, blas.element_of(type_b), 10, ldb}, {beta, factors, 13}, {c, blas.element_of(type_c), 14, ldc});
}

}  // namespace

cublasStatus_t cublasSgemmEx(WARPLENS_GEMM_EX(float)) {
    return mixed_gemm(__func__, handle, op_a, op_b, m, n, k, alpha, a, type_a, lda, b, type_b, ldb, beta, c, type_c,
                      ldc, Element::single);
}
cublasStatus_t cublasGemmEx(WARPLENS_GEMM_EX(void), cublasComputeType_t compute, cublasGemmAlgo_t /*algorithm*/) {
    return mixed_gemm(__func__, handle, op_a, op_b, m, n, k, alpha, a, type_a, lda, b, type_b, ldb, beta, c, type_c,
                      ldc, factors_for(compute));
}
cublasStatus_t cublasGemmStridedBatchedEx(WARPLENS_GEMM_STRIDED_EX, cublasComputeType_t compute,
                                          cublasGemmAlgo_t /*algorithm*/) {
    const Blas blas(__func__, handle);
    const Element factors = factors_for(compute);
    return blas.gemm(op_a, op_b, m, n, k, {alpha, factors, 6}, {a, blas.element_of(type_a), 7, lda, stride_a},
                     {b, blas.element_of(type_b), 11, ldb, stride_b}, {beta, factors, 15},
                     {c, blas.element_of(type_c), 16, ldc, stride_c}, batches);
}
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
