// Stands in for <cmath>: the overloads that NVRTC lacks, and the names in std.
#pragma once

namespace warplens_maths {

template <class T>
concept Number = requires(T value) { static_cast<T>(0.5) * value; } && !__is_class(T);

template <class A, class B>
concept IntegerAndReal = Number<A> && Number<B> && (static_cast<A>(0.5) == 0) != (static_cast<B>(0.5) == 0);

}  // namespace warplens_maths

#define WARPLENS_MIXED_CALL(NAME)                                          \
    template <class A, class B>                                            \
        requires warplens_maths::IntegerAndReal<A, B>                      \
    WARPLENS_MIXED double NAME(A one, B other) {                           \
        return NAME(static_cast<double>(one), static_cast<double>(other)); \
    }
WARPLENS_MIXED_CALL(atan2)
WARPLENS_MIXED_CALL(fmod)
WARPLENS_MIXED_CALL(fmin)
WARPLENS_MIXED_CALL(fmax)
WARPLENS_MIXED_CALL(hypot)
#undef WARPLENS_MIXED_CALL

template <warplens_maths::Number A, warplens_maths::Number B>
__device__ double pow(A base, B exponent) {
    return pow(static_cast<double>(base), static_cast<double>(exponent));
}

namespace std {

using ::abs, ::labs, ::llabs, ::fabs, ::sqrt, ::cbrt, ::pow, ::exp, ::exp2, ::expm1, ::log, ::log2, ::log10, ::log1p;
using ::atanh, ::erf, ::erfc, ::tgamma, ::lgamma, ::floor, ::ceil, ::round, ::lround, ::llround, ::trunc, ::rint;
using ::fabsf, ::sqrtf, ::cbrtf, ::powf, ::expf, ::exp2f, ::expm1f, ::logf, ::log2f, ::log10f, ::log1pf, ::sinf, ::cosf;
using ::logb, ::ilogb, ::sin, ::cos, ::tan, ::asin, ::acos, ::atan, ::atan2, ::sinh, ::cosh, ::tanh, ::asinh, ::acosh;
using ::lrint, ::llrint, ::nearbyint, ::fmod, ::remainder, ::remquo, ::fmin, ::fmax, ::fdim, ::fma, ::hypot, ::copysign;
using ::nextafter, ::ldexp, ::frexp, ::modf, ::scalbn, ::isnan, ::isinf, ::isfinite, ::signbit, ::nan, ::nanf;
using ::roundf, ::lroundf, ::truncf, ::rintf, ::fmodf, ::fminf, ::fmaxf, ::fmaf, ::hypotf, ::copysignf;
using ::tanf, ::asinf, ::acosf, ::atanf, ::atan2f, ::sinhf, ::coshf, ::tanhf, ::erff, ::erfcf, ::floorf, ::ceilf;

}  // namespace std
