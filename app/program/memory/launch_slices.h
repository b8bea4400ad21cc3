#pragma once

#include "program/memory/program_memory.h"

namespace warplens {

/// A launch takes time for each byte of the arrays that it is given, used or not. So a loop of small launches, each on
/// its own part of one large array, would take the square of their number. This guesses from a kernel's last launch
/// which slice of each array its next will use.
///
/// A wrong guess is safe: the launch goes out of the slice's bounds, and is then run again on the whole arrays.
class LaunchSlices {
public:
    explicit LaunchSlices(ProgramMemory& memory) : memory_(memory) {}

    /// In place of the allocations that `pointers` lead to. Empty unless slices would save much.
    std::vector<Allocation> guess(const void* kernel, const std::vector<u64>& pointers);
    void note_wrong_guess(const void* kernel) { ++histories_[kernel].wrong_guesses; }
    void launched(const void* kernel, const std::vector<u64>& pointers, const std::vector<SharedFootprint>& footprints,
                  u64 accessed_bytes);

private:
    /// The bytes of an allocation that a launch used, from the first to one past the last.
    struct Span {
        i64 first = 0;
        i64 end = 0;
        i64 step = 0;  ///< From where the launch before started.
    };
    struct History {
        std::vector<u64> pointers;
        std::map<AllocationId, Span> spans;
        u64 accessed_bytes = 0;
        u64 launches = 0;
        u64 wrong_guesses = 0;
    };

    [[nodiscard]] i64 next_step(const History& history, AllocationId id, const std::vector<u64>& pointers) const;

    ProgramMemory& memory_;
    std::map<const void*, History> histories_;
};

}  // namespace warplens
