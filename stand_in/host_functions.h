#pragma once

namespace warplens::stand_in {

/// Call before each CUDA call. warplens does work when it is queued, so the host functions before it must have run.
/// One of them may be waiting for the caller, as for a lock that it holds, so only a call that `is_wait` waits for
/// long.
void await_host_functions(bool is_wait);

}  // namespace warplens::stand_in
