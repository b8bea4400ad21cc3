#pragma once

#include <stop_token>

#include "program/libraries/operands.h"

namespace warplens {

/// Remembers the latest large call of a library, so that a benchmark which repeats it computes it once.
class LibraryResults {
public:
    void compute_unless_repeated(const LibraryOperands& call, const std::vector<SharedFootprint>& footprints,
                                 ProgramMemory& memory, const std::stop_token& stop);

private:
    std::vector<double> numbers_;        ///< All that describes the call.
    std::vector<SharedBytes> contents_;  ///< Of its arrays, after it. A write to one gives that array new ones.
};

}  // namespace warplens
