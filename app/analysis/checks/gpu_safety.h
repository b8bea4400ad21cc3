#pragma once

#include "launch/run_result.h"

namespace warplens {

/// What may run on a real GPU, judged from the emulator's check. Each gives the reason against, or an empty message.

/// Guards make any access safe, but cannot end a warp-level call that waits for lanes which never come.
Message why_not_guarded(const CheckReport& report);

/// Timed kernels and a host program's real calls run as written, where a fault can hang the GPU or cost the context.
Message why_not_unguarded(const CheckReport& report);

/// The first error that could do such harm; null when there is none. Values that are merely wrong do none.
const Finding* harmful_finding(const CheckReport& report);

}  // namespace warplens
