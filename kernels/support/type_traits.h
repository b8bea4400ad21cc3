// Stands in for <type_traits>, with the toolkit's own.
#pragma once

#include <cuda/std/type_traits>

namespace std {

#define WARPLENS_TRAIT(NAME, SUFFIX) using ::cuda::std::NAME, ::cuda::std::NAME##SUFFIX;
WARPLENS_TRAIT(is_same, _v)
WARPLENS_TRAIT(is_integral, _v)
WARPLENS_TRAIT(is_floating_point, _v)
WARPLENS_TRAIT(is_arithmetic, _v)
WARPLENS_TRAIT(is_signed, _v)
WARPLENS_TRAIT(is_unsigned, _v)
WARPLENS_TRAIT(is_pointer, _v)
WARPLENS_TRAIT(is_const, _v)
WARPLENS_TRAIT(is_convertible, _v)
WARPLENS_TRAIT(is_base_of, _v)
WARPLENS_TRAIT(is_trivially_copyable, _v)
WARPLENS_TRAIT(enable_if, _t)
WARPLENS_TRAIT(conditional, _t)
WARPLENS_TRAIT(common_type, _t)
WARPLENS_TRAIT(decay, _t)
WARPLENS_TRAIT(make_signed, _t)
WARPLENS_TRAIT(make_unsigned, _t)
WARPLENS_TRAIT(remove_const, _t)
WARPLENS_TRAIT(remove_cv, _t)
WARPLENS_TRAIT(remove_pointer, _t)
WARPLENS_TRAIT(remove_reference, _t)
#undef WARPLENS_TRAIT

using ::cuda::std::integral_constant, ::cuda::std::bool_constant, ::cuda::std::true_type, ::cuda::std::false_type;

}  // namespace std
