// Stands in for the standard headers, which NVRTC lacks. Every kernel is compiled after it.
#pragma once

// As nvcc defines them.
#define __linux__ 1
#define __linux 1
#define __gnu_linux__ 1
#define __unix__ 1
#define __unix 1
#define __x86_64__ 1

// What NVRTC takes and nvcc refuses gets a warning, which app/compiler/kernel_cache.cpp puts into words.
#define WARPLENS_CONSTEXPR __attribute__((deprecated("warplens: constexpr"))) __device__
#define WARPLENS_LONG __attribute__((deprecated("warplens: long"))) __device__
#define WARPLENS_MIXED __attribute__((deprecated("warplens: mixed"))) __device__

using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned int;
using uint64_t = unsigned long;
using intptr_t = long;
using uintptr_t = unsigned long;
using ssize_t = long;
// The toolkit's headers know these four by other names: see app/compiler/nvrtc/stand_ins.cpp.
using toolkit_int64_t = long long;
using toolkit_uint64_t = unsigned long long;
using toolkit_intptr_t = long long;
using toolkit_uintptr_t = unsigned long long;
using u_int8_t = uint8_t;
using u_int16_t = uint16_t;
using u_int32_t = uint32_t;
using u_int64_t = uint64_t;
using u_char = unsigned char;
using u_int = unsigned int;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;

// A program or a toolkit header may define these again, in its own spelling.
#pragma nv_diag_suppress 47
#define CHAR_BIT 8
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define CHAR_MAX SCHAR_MAX
#define CHAR_MIN SCHAR_MIN
#define UCHAR_MAX 255
#define SHRT_MIN (-32768)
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
#define INT8_MAX SCHAR_MAX
#define INT8_MIN SCHAR_MIN
#define INT16_MAX SHRT_MAX
#define INT16_MIN SHRT_MIN
#define UINT32_C(value) value##U
#define UINT8_MAX UCHAR_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define SIZE_MAX ULONG_MAX
#define RAND_MAX INT_MAX
#define FLT_MAX 3.402823466e+38F
#define MAXFLOAT FLT_MAX
#define offsetof(type, member) reinterpret_cast<size_t>(&static_cast<type*>(nullptr)->member)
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
#define M_LN10 2.30258509299404568402
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_2_PI 0.63661977236758134308
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

#include <warplens_int64.h>
#include <warplens_maths.h>

#define WARPLENS_ATOMIC(NAME, T, WIDE)                                           \
    WARPLENS_LONG inline T NAME(T* address, T value) {                           \
        return NAME(reinterpret_cast<WIDE*>(address), static_cast<WIDE>(value)); \
    }
WARPLENS_ATOMIC(atomicAdd, unsigned long, unsigned long long)
WARPLENS_ATOMIC(atomicExch, unsigned long, unsigned long long)
WARPLENS_ATOMIC(atomicMin, unsigned long, unsigned long long)
WARPLENS_ATOMIC(atomicMax, unsigned long, unsigned long long)
WARPLENS_ATOMIC(atomicAnd, unsigned long, unsigned long long)
WARPLENS_ATOMIC(atomicOr, unsigned long, unsigned long long)
WARPLENS_ATOMIC(atomicXor, unsigned long, unsigned long long)
WARPLENS_ATOMIC(atomicMin, long, long long)
WARPLENS_ATOMIC(atomicMax, long, long long)
#undef WARPLENS_ATOMIC

WARPLENS_LONG inline unsigned long atomicCAS(unsigned long* address, unsigned long expected, unsigned long value) {
    return atomicCAS(reinterpret_cast<unsigned long long*>(address), expected, value);
}

/// See app/compiler/source/unset_probes.h.
__device__ inline decltype(nullptr) warplens_keep(const volatile void*) {
    return nullptr;
}

namespace cuda::std {
using ::int64_t, ::uint64_t, ::intptr_t, ::uintptr_t;
}

namespace std {

using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::size_t, ::ptrdiff_t;
using ::printf, ::memcpy, ::memset, ::malloc, ::free, ::intptr_t, ::uintptr_t;

template <class T>
WARPLENS_CONSTEXPR constexpr T min(T a, T b) {
    return b < a ? b : a;
}

template <class T>
WARPLENS_CONSTEXPR constexpr T max(T a, T b) {
    return a < b ? b : a;
}

template <class T>
struct numeric_limits {
    static constexpr bool is_integer = true;
    static constexpr bool is_signed = T(-1) < T(0);
    static constexpr int digits = 8 * sizeof(T) - is_signed;
    WARPLENS_CONSTEXPR static constexpr T max() { return T(-1) < T(0) ? T(~0ULL >> (65 - 8 * sizeof(T))) : T(-1); }
    WARPLENS_CONSTEXPR static constexpr T min() { return T(~max()); }
    WARPLENS_CONSTEXPR static constexpr T lowest() { return min(); }
};

#define WARPLENS_LIMITS(T, PREFIX)                                                   \
    template <>                                                                      \
    struct numeric_limits<T> {                                                       \
        WARPLENS_CONSTEXPR static constexpr T max() { return PREFIX##_MAX; }         \
        WARPLENS_CONSTEXPR static constexpr T min() { return PREFIX##_MIN; }         \
        WARPLENS_CONSTEXPR static constexpr T lowest() { return -max(); }            \
        WARPLENS_CONSTEXPR static constexpr T epsilon() { return PREFIX##_EPSILON; } \
        WARPLENS_CONSTEXPR static constexpr T infinity() { return INFINITY; }        \
    };
WARPLENS_LIMITS(float, FLT)
WARPLENS_LIMITS(double, DBL)
#undef WARPLENS_LIMITS

}  // namespace std

#ifdef WARPLENS_REFERENCE
#include <warplens_reference.h>
#endif
