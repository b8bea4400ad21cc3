// Stands in for the standard headers, which NVRTC lacks. Every kernel is compiled after it.
#pragma once

using int8_t = signed char;
using int16_t = short;
using int32_t = int;
// As the toolkit's own headers declare them under NVRTC.
using int64_t = long long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned int;
using uint64_t = unsigned long long;
using intptr_t = int64_t;
using uintptr_t = uint64_t;
using ssize_t = long;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;

// A program or a toolkit header may define these again, in its own spelling.
#pragma nv_diag_suppress 47
#define CHAR_BIT 8
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define LONG_MAX 9223372036854775807L
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MAX 9223372036854775807LL
#define LLONG_MIN (-LLONG_MAX - 1)
#define ULLONG_MAX 18446744073709551615ULL
#define UINT8_MAX UCHAR_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define SIZE_MAX ULONG_MAX
#define RAND_MAX INT_MAX
#define FLT_MAX 3.402823466e+38F
#define FLT_MIN 1.175494351e-38F
#define FLT_EPSILON 1.192092896e-07F
#define DBL_MAX 1.7976931348623157e+308
#define DBL_MIN 2.2250738585072014e-308
#define DBL_EPSILON 2.2204460492503131e-16
#define INFINITY __builtin_bit_cast(float, 0x7F800000U)
#define HUGE_VALF __builtin_bit_cast(float, 0x7F800000U)
#define HUGE_VAL __builtin_bit_cast(double, 0x7FF0000000000000UL)
#define NAN __builtin_bit_cast(float, 0x7FC00000U)
#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

namespace std {

using ::abs, ::fabs, ::sqrt, ::cbrt, ::pow, ::exp, ::exp2, ::log, ::log2, ::log10, ::sin, ::cos, ::tan, ::asin, ::acos;
using ::atan, ::atan2, ::sinh, ::cosh, ::tanh, ::erf, ::floor, ::ceil, ::round, ::trunc, ::fmod, ::fmin, ::fmax, ::fma;
using ::hypot, ::copysign, ::isnan, ::isinf, ::isfinite, ::sqrtf, ::expf, ::logf, ::powf, ::fabsf, ::printf, ::memcpy;
using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::size_t, ::ptrdiff_t;

template <class T>
__device__ constexpr T min(T a, T b) {
    return b < a ? b : a;
}

template <class T>
__device__ constexpr T max(T a, T b) {
    return a < b ? b : a;
}

template <class T>
struct numeric_limits {
    __device__ static constexpr T max() { return T(-1) < T(0) ? T(~0ULL >> (65 - 8 * sizeof(T))) : T(-1); }
    __device__ static constexpr T min() { return T(~max()); }
    __device__ static constexpr T lowest() { return min(); }
};

#define WARPLENS_LIMITS(T, PREFIX)                                           \
    template <>                                                              \
    struct numeric_limits<T> {                                               \
        __device__ static constexpr T max() { return PREFIX##_MAX; }         \
        __device__ static constexpr T min() { return PREFIX##_MIN; }         \
        __device__ static constexpr T lowest() { return -max(); }            \
        __device__ static constexpr T epsilon() { return PREFIX##_EPSILON; } \
        __device__ static constexpr T infinity() { return INFINITY; }        \
    };
WARPLENS_LIMITS(float, FLT)
WARPLENS_LIMITS(double, DBL)
#undef WARPLENS_LIMITS

}  // namespace std
