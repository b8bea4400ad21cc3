#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace warplens::platform {

struct ForkedResult {
    enum class End : unsigned char { returned, timed_out, crashed };

    End end = End::returned;
    std::string text;
};

/// Runs `work` in a copy of this process, which can be stopped whatever it is doing, and may take `more_bytes` of
/// memory. `work` must take no lock that another thread may hold. Throws std::system_error.
ForkedResult call_forked(const std::function<std::string()>& work, std::chrono::seconds time_limit, size_t more_bytes);

}  // namespace warplens::platform
