#pragma once

#include "core/device_memory.h"
#include "launch/run_result.h"

namespace warplens {

class ProgramMemory;

/// Ranges of bytes, each from its first to one past its last, in rising order.
using Runs = std::vector<std::pair<u64, u64>>;

/// Adds a range that starts no earlier than the last one ends.
void extend(Runs& runs, u64 first, u64 end);
u64 bytes_in(const Runs& runs);
Runs united(const Runs& one, const Runs& other);
Runs without(const Runs& whole, const Runs& part);
/// The first byte that both have.
std::optional<u64> first_shared(const Runs& one, const Runs& other);

/// Which bytes of one allocation a launch, a copy or a memset uses.
struct Footprint {
    AllocationId allocation = 0;
    Runs read;
    Runs written;
    bool changes_values = true;  ///< False when all that is written was there already.
    Runs atomic;  ///< Those that it accesses atomically, or may guard with a lock. Two launches can share them.

    /// From the first byte that it uses to one past the last.
    [[nodiscard]] std::pair<u64, u64> span() const;
    bool operator==(const Footprint&) const = default;
};

using SharedFootprint = std::shared_ptr<const Footprint>;

/// One for each buffer that the launch touched. Its maps must have their used elements.
std::vector<SharedFootprint> footprints_of(const RunResult& result, const ProgramMemory& memory);

/// The bytes that may depend on unset data after a launch.
std::map<AllocationId, Runs> undefined_results(const RunResult& result, const ProgramMemory& memory);

}  // namespace warplens
