#pragma once

#include "base/text.h"
#include "core/code.h"

namespace warplens {

constexpr const char* prelude_name = "warplens_prelude.h";

/// The code with the headers that make NVRTC take what nvcc takes on Linux: kernels/support has their text.
Code with_stand_ins(Code code);

}  // namespace warplens
