#pragma once

#include "program/launches/launch_outcome.h"
#include "program/runtime/device_code.h"

namespace warplens {

/// A benchmark launches a kernel again and again on the same data, which it may copy in anew, or into new arrays. This
/// keeps such launches with their results, so that each is computed once.
class KnownLaunches {
public:
    explicit KnownLaunches(ProgramMemory& memory) : memory_(memory) {}

    /// Call once its results are stored.
    void remember(const ProgramKernel& kernel, const LaunchOutcome& outcome);
    [[nodiscard]] bool knows_arguments(const ProgramKernel& kernel, const LaunchConfig& config,
                                       const std::vector<SharedBytes>& arguments) const;
    /// If it repeats a known launch, stores that one's results in this one's arrays.
    std::optional<LaunchOutcome> repeat(const ProgramKernel& kernel, const LaunchSpec& spec);

private:
    /// The launch's sizes, and the words of its arguments. A pointer counts as its offset and its array's place.
    using Key = std::pair<const ProgramKernel*, std::vector<u64>>;
    struct Known {
        LaunchOutcome outcome;
        std::vector<Allocation> results;  ///< For each footprint.
        u64 bytes = 0;                    ///< That it keeps from being freed.
    };

    /// `arrays` gets those that the arguments point into, each once.
    [[nodiscard]] Key key_of(const ProgramKernel& kernel, const LaunchConfig& config,
                             const std::vector<SharedBytes>& arguments, std::vector<AllocationId>& arrays) const;
    /// Whether the kernel would compute the same with the one set of arrays as with the other.
    [[nodiscard]] bool may_move(const ProgramKernel& kernel, const Known& known, const std::vector<AllocationId>& from,
                                const std::vector<AllocationId>& to) const;

    ProgramMemory& memory_;
    std::map<Key, Known> known_;
    u64 bytes_ = 0;
    std::map<const ProgramKernel*, std::set<size_t>> seen_;  ///< Hashes of the keys of its large launches.
};

}  // namespace warplens
