#pragma once

#include <algorithm>
#include <map>

#include "base/basics.h"

namespace warplens {

/// How many launches each part of a script's array has been through. Every copy starts at an array's first byte.
class KernelCounts {
public:
    [[nodiscard]] int at(u64 byte) const { return std::prev(from_.upper_bound(byte))->second; }

    /// The lowest among the first `bytes` bytes.
    [[nodiscard]] int fewest(u64 bytes) const {
        int fewest = at(0);
        for (const auto& [start, count] : from_) {
            if (start < bytes) fewest = std::min(fewest, count);
        }
        return fewest;
    }

    void copy_from(const KernelCounts& source, u64 bytes) {
        from_[bytes] = at(bytes);
        from_.erase(from_.begin(), from_.find(bytes));
        from_.insert(source.from_.begin(), source.from_.lower_bound(bytes));
    }

    void add_launches(int launches) {
        for (auto& [start, count] : from_) count += launches;
    }

private:
    std::map<u64, int> from_{{0, 0}};  ///< By the byte at which a part starts.
};

}  // namespace warplens
